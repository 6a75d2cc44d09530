package dev.chandler.aws.permissions;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Connection;
import dev.chandler.aws.Permission;
import dev.chandler.core.Json;
import java.net.URLDecoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.iam.model.ContextEntry;
import software.amazon.awssdk.services.iam.model.ContextKeyTypeEnum;
import software.amazon.awssdk.services.iam.model.EvaluationResult;
import software.amazon.awssdk.services.iam.model.InvalidInputException;
import software.amazon.awssdk.services.iam.model.PolicyEvaluationDecisionType;
import software.amazon.awssdk.services.s3.model.BucketVersioningStatus;

/** Reads an AWS account, and changes nothing there. */
public final class AccountInspector {
  /** What IAM's simulator says of one action. */
  public enum Decision {
    ALLOWED,
    NOT_ALLOWED,
    DENIED,
    OUTSIDE_BOUNDARY,
    BARRED_BY_ORGANIZATION
  }

  /** A role's full ARN, which includes its path, and its trust policy. */
  public record Role(String arn, JsonNode trust) {}

  private final Aws aws;
  private final List<Connection> ways;

  /** A read that is denied on the first connection is tried again on the last. */
  AccountInspector(Aws aws, List<Connection> ways) {
    this.aws = aws;
    this.ways = List.copyOf(ways);
  }

  /** Whether the inspector acts as the Account's role, and so sees what the operator sees. */
  public boolean hasRole() {
    return ways.getFirst().roleArn() != null;
  }

  public ReadResult<Role> role(String arn) {
    var name = arn.substring(arn.lastIndexOf('/') + 1);
    return read(
        "reading role " + name,
        way -> {
          var role = aws.iam(way).getRole(request -> request.roleName(name)).role();
          var trust = role.assumeRolePolicyDocument().replace("+", "%2B");
          return new Role(role.arn(), Json.read(URLDecoder.decode(trust, UTF_8)));
        });
  }

  /** The name of a managed policy. */
  public ReadResult<String> policy(String arn) {
    return read(
        "reading " + arn,
        way -> aws.iam(way).getPolicy(request -> request.policyArn(arn)).policy().policyName());
  }

  /** The audiences that an OIDC provider takes. */
  public ReadResult<List<String>> clientIds(String providerArn) {
    return read(
        "reading " + providerArn,
        way ->
            aws.iam(way)
                .getOpenIDConnectProvider(request -> request.openIDConnectProviderArn(providerArn))
                .clientIDList());
  }

  /**
   * Whether a bucket holds anything. Only the first connection is tried, since a denial is itself
   * the result.
   */
  public ReadResult<Boolean> list(String bucket, String region) {
    return attempt(
        "listing s3://" + bucket,
        () ->
            aws.s3(ways.getFirst().in(region))
                .listObjectsV2(request -> request.bucket(bucket).maxKeys(1))
                .hasContents());
  }

  public ReadResult<Boolean> isVersioned(String bucket, String region) {
    return read(
        "reading the versioning of s3://" + bucket,
        way ->
            aws.s3(way.in(region)).getBucketVersioning(request -> request.bucket(bucket)).status()
                == BucketVersioningStatus.ENABLED);
  }

  /** A KMS key's state, such as {@code Enabled} or {@code PendingDeletion}. */
  public ReadResult<String> keyState(String key, String region) {
    var arn = Splitter.on(':').splitToList(key);
    var where = arn.size() > 3 ? arn.get(3) : region;
    return read(
        "reading " + key,
        way ->
            aws.kms(way.in(where))
                .describeKey(request -> request.keyId(key))
                .keyMetadata()
                .keyStateAsString());
  }

  /**
   * What IAM would decide for each action of a permission.
   *
   * @param region the requested region, for policies that restrict an account to some regions
   */
  public ReadResult<Map<String, Decision>> simulate(
      String principal, Permission right, String region) {
    return read(
        "simulating the policies of " + principal,
        way -> {
          var decisions = new TreeMap<String, Decision>();
          // An action that IAM leaves out has not been allowed.
          right.actions().forEach(action -> decisions.put(action, Decision.NOT_ALLOWED));
          results(aws.iam(way), principal, right, region)
              .forEach(it -> decisions.put(it.evalActionName(), decision(it)));
          return decisions;
        });
  }

  private static List<EvaluationResult> results(
      IamClient iam, String principal, Permission right, String region) {
    var context =
        Stream.concat(
                Stream.of(
                    new Permission.Condition("StringEquals", "aws:RequestedRegion", region),
                    new Permission.Condition("Bool", "aws:SecureTransport", "true")),
                Stream.ofNullable(right.condition()))
            .map(AccountInspector::entry)
            .toList();
    try {
      return iam
          .simulatePrincipalPolicyPaginator(
              request ->
                  request
                      .policySourceArn(principal)
                      .actionNames(right.actions())
                      .resourceArns(right.resource())
                      .contextEntries(context))
          .evaluationResults()
          .stream()
          .toList();
    } catch (InvalidInputException e) {
      // IAM refuses to simulate actions together if they "require
      // different authorization information".
      if (right.actions().size() == 1) {
        throw e;
      }
      return right.actions().stream()
          .flatMap(it -> results(iam, principal, right.only(List.of(it)), region).stream())
          .toList();
    }
  }

  private static ContextEntry entry(Permission.Condition condition) {
    return ContextEntry.builder()
        .contextKeyName(condition.key())
        .contextKeyValues(condition.value())
        .contextKeyType(
            condition.operator().equals("Bool")
                ? ContextKeyTypeEnum.BOOLEAN
                : ContextKeyTypeEnum.STRING)
        .build();
  }

  private static Decision decision(EvaluationResult result) {
    var organization = result.organizationsDecisionDetail();
    var boundary = result.permissionsBoundaryDecisionDetail();
    if (result.evalDecision() == PolicyEvaluationDecisionType.ALLOWED) {
      return Decision.ALLOWED;
    }
    if (organization != null && Boolean.FALSE.equals(organization.allowedByOrganizations())) {
      return Decision.BARRED_BY_ORGANIZATION;
    }
    if (result.evalDecision() == PolicyEvaluationDecisionType.EXPLICIT_DENY) {
      return Decision.DENIED;
    }
    return boundary != null && Boolean.FALSE.equals(boundary.allowedByPermissionsBoundary())
        ? Decision.OUTSIDE_BOUNDARY
        : Decision.NOT_ALLOWED;
  }

  private <T> ReadResult<T> read(String doing, Function<Connection, T> call) {
    var answer = attempt(doing, () -> call.apply(ways.getFirst()));
    return answer instanceof ReadResult.Unknown<T> unknown && unknown.denied() && ways.size() > 1
        ? attempt(doing, () -> call.apply(ways.getLast()))
        : answer;
  }

  static <T> ReadResult<T> attempt(String doing, Supplier<T> call) {
    try {
      return new ReadResult.Found<>(call.get());
    } catch (SdkException e) {
      var code = AwsErrors.code(e);
      return code.matches("NoSuchEntity|NoSuchBucket|NotFoundException")
          ? new ReadResult.Absent<>()
          : new ReadResult.Unknown<>(AwsErrors.describe(doing, e), code.startsWith("AccessDenied"));
    }
  }
}
