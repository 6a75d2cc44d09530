package dev.chandler.aws;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review;
import dev.chandler.tofu.Attachment;
import dev.chandler.tofu.ResourceChange;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import software.amazon.awssdk.core.SdkPojo;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.iam.IamClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Reads the attachments of a role, bucket, queue or secret: whatever grants access or deletes data.
 */
record AwsAttachments(Aws aws, Connection connection) {
  private static final String LIFECYCLE = "lifecycle rules";
  private static final String REDRIVE = "redrive policy";

  /**
   * The attachments of one resource. A bucket's policy counts only in an OpenTofu module, since a
   * built-in kind has the policy in its stack unless the bucket was adopted.
   */
  List<Attachment> on(ResourceChange resource, boolean inModule) {
    var attributes = resource.before();
    var name =
        attributes.path(resource.type().equals("aws_s3_bucket") ? "bucket" : "name").asText();
    return switch (resource.type()) {
      case "aws_iam_role" -> read("the policies of role " + name, () -> ofRole(name));
      case "aws_s3_bucket" -> ofBucket(name, inModule);
      case "aws_s3_bucket_policy" ->
          inModule
              ? List.of()
              : denials(
                  "bucket " + attributes.path("bucket").asText(),
                  attributes.path("policy").asText(""));
      case "aws_sns_topic_policy" ->
          inModule
              ? List.of()
              : denials(
                  "topic " + attributes.path("arn").asText(), attributes.path("policy").asText(""));
      case "aws_sqs_queue" -> read("the policies of queue " + name, () -> ofQueue(name, inModule));
      case "aws_secretsmanager_secret" ->
          inModule ? List.of() : read("the policy of " + name, () -> ofScramSecret(name));
      default -> List.of();
    };
  }

  static Review reviewRemoval(Attachment attachment) {
    if (PolicyDiff.isPolicy(attachment.content())) {
      var diff =
          new PolicyDiff(PolicyDocument.of(attachment.content()), PolicyDocument.EMPTY, _ -> false);
      return new Review(
          Set.of(), List.of(new Review.Detail(Attachment.CONTENT, Set.of(), diff.lines())));
    }
    return Stream.of(LIFECYCLE, REDRIVE).anyMatch(attachment.name()::startsWith)
        ? Review.NONE
        : Review.of(Set.of(Impact.TAKES_ACCESS_AWAY));
  }

  private List<Attachment> ofRole(String role) {
    var iam = aws().iam(connection);
    var all = new ArrayList<Attachment>();
    for (var name : iam.listRolePoliciesPaginator(it -> it.roleName(role)).policyNames()) {
      var document =
          URLDecoder.decode(
              iam.getRolePolicy(it -> it.roleName(role).policyName(name)).policyDocument(), UTF_8);
      all.add(
          addition(
              "inline policy " + name + " of role " + role,
              PolicyDocument.of(document).document(),
              onlyDenies(document),
              (type, it) ->
                  type.equals("aws_iam_role_policy")
                      && it.path("role").asText().equals(role)
                      && it.path("name").asText().equals(name),
              () -> iam.deleteRolePolicy(it -> it.roleName(role).policyName(name))));
    }
    for (var policy :
        iam.listAttachedRolePoliciesPaginator(it -> it.roleName(role)).attachedPolicies()) {
      var arn = policy.policyArn();
      all.add(
          new Attachment(
              "policy " + arn + " on role " + role,
              "",
              () -> onlyDenies(iam, arn),
              (type, it) ->
                  type.matches("aws_iam_(role_)?policy_attachment")
                      && it.path("policy_arn").asText().equals(arn),
              () ->
                  AwsErrors.write(
                      "detaching " + arn,
                      () -> iam.detachRolePolicy(it -> it.roleName(role).policyArn(arn)))));
    }
    return all;
  }

  private static boolean onlyDenies(String document) {
    return PolicyDocument.of(document).statements().stream().allMatch(PolicyDocument::denies);
  }

  private static boolean onlyDenies(IamClient iam, String arn) {
    var known = ManagedPolicies.onlyDenies(arn);
    if (known.isPresent()) {
      return known.get();
    }
    try {
      var version = iam.getPolicy(it -> it.policyArn(arn)).policy().defaultVersionId();
      return onlyDenies(
          URLDecoder.decode(
              iam.getPolicyVersion(it -> it.policyArn(arn).versionId(version))
                  .policyVersion()
                  .document(),
              UTF_8));
    } catch (SdkException e) {
      throw AwsErrors.triage(
          "reading "
              + arn
              + ", which someone has attached, to see whether it grants or only denies",
          e);
    }
  }

  private List<Attachment> ofBucket(String bucket, boolean withPolicy) {
    var s3 = aws().s3(connection);
    Function<String, BiPredicate<String, JsonNode>> setBy =
        setting ->
            (type, it) ->
                type.equals("aws_s3_bucket_" + setting)
                    && it.path("bucket").asText().equals(bucket);
    var of = " of bucket " + bucket;
    var lifecycle =
        read(
            "the lifecycle rules" + of,
            () -> {
              var rules = s3.getBucketLifecycleConfiguration(it -> it.bucket(bucket)).rules();
              var deletes =
                  rules.stream()
                      .anyMatch(
                          it ->
                              it.expiration() != null || it.noncurrentVersionExpiration() != null);
              return List.of(
                  addition(
                      LIFECYCLE + of,
                      json(rules),
                      !deletes,
                      setBy.apply("lifecycle_configuration"),
                      () -> s3.deleteBucketLifecycle(it -> it.bucket(bucket))));
            });
    var cors =
        read(
            "the CORS rules" + of,
            () ->
                List.of(
                    addition(
                        "CORS rules" + of,
                        json(s3.getBucketCors(it -> it.bucket(bucket)).corsRules()),
                        false,
                        setBy.apply("cors_configuration"),
                        () -> s3.deleteBucketCors(it -> it.bucket(bucket)))));
    var acl =
        read(
            "the ACL" + of,
            () -> {
              var found = s3.getBucketAcl(it -> it.bucket(bucket));
              var others =
                  found.grants().stream()
                      .filter(
                          it ->
                              found.owner() == null
                                  || !Objects.equals(it.grantee().id(), found.owner().id()))
                      .toList();
              return others.isEmpty()
                  ? List.of()
                  : List.of(
                      addition(
                          "ACL" + of,
                          json(others),
                          false,
                          setBy.apply("acl"),
                          () -> s3.putBucketAcl(it -> it.bucket(bucket).acl("private"))));
            });
    var policy =
        !withPolicy
            ? List.<Attachment>of()
            : read(
                "the policy" + of,
                () ->
                    grants(
                        "policy" + of,
                        s3.getBucketPolicy(it -> it.bucket(bucket)).policy(),
                        _ -> false,
                        setBy.apply("policy"),
                        rest -> {
                          if (rest.isEmpty()) {
                            s3.deleteBucketPolicy(it -> it.bucket(bucket));
                          } else {
                            s3.putBucketPolicy(it -> it.bucket(bucket).policy(rest.document()));
                          }
                        }));
    return Stream.of(lifecycle, cors, acl, policy).flatMap(List::stream).toList();
  }

  private List<Attachment> ofQueue(String queue, boolean inModule) {
    var sqs = aws().sqs(connection);
    var url = sqs.getQueueUrl(it -> it.queueName(queue)).queueUrl();
    var found =
        sqs.getQueueAttributes(it -> it.queueUrl(url).attributeNames(QueueAttributeName.ALL))
            .attributes();
    Function<String, BiPredicate<String, JsonNode>> setBy =
        setting ->
            (type, it) ->
                type.equals("aws_sqs_queue_" + setting)
                    && it.path("queue_url").asText().endsWith("/" + queue);
    BiConsumer<QueueAttributeName, String> set =
        (name, value) ->
            sqs.setQueueAttributes(it -> it.queueUrl(url).attributes(Map.of(name, value)));
    var all =
        new ArrayList<>(
            grants(
                "policy of queue " + queue,
                found.getOrDefault(QueueAttributeName.POLICY, ""),
                _ -> false,
                setBy.apply("policy"),
                rest ->
                    set.accept(QueueAttributeName.POLICY, rest.isEmpty() ? "" : rest.document())));
    if (!inModule) {
      all.addAll(denials("queue " + queue, found.getOrDefault(QueueAttributeName.POLICY, "")));
    }
    var redrive = found.getOrDefault(QueueAttributeName.REDRIVE_POLICY, "");
    if (!redrive.isEmpty()) {
      all.add(
          addition(
              REDRIVE + " of queue " + queue,
              redrive,
              false,
              setBy.apply("redrive_policy"),
              () -> set.accept(QueueAttributeName.REDRIVE_POLICY, "")));
    }
    return all;
  }

  /**
   * Reads a SCRAM secret's policy. The stack ignores changes to that policy, since MSK adds a
   * statement of its own.
   */
  private List<Attachment> ofScramSecret(String name) {
    var secrets = aws().secrets(connection);
    return grants(
        "policy of secret " + name,
        Strings.nullToEmpty(secrets.getResourcePolicy(it -> it.secretId(name)).resourcePolicy()),
        it -> it.path("Principal").equals(Json.read("{\"Service\": \"kafka.amazonaws.com\"}")),
        (_, _) -> false,
        rest -> {
          if (rest.isEmpty()) {
            secrets.deleteResourcePolicy(it -> it.secretId(name));
          } else {
            secrets.putResourcePolicy(it -> it.secretId(name).resourcePolicy(rest.document()));
          }
        });
  }

  /** The statements of a resource's policy that allow something, and are not expected there. */
  private static List<Attachment> grants(
      String name,
      String document,
      Predicate<JsonNode> expected,
      BiPredicate<String, JsonNode> setBy,
      Consumer<PolicyDocument> write) {
    var policy = PolicyDocument.of(document);
    var stays = expected.or(PolicyDocument::denies);
    var extra = policy.only(stays.negate());
    return extra.isEmpty()
        ? List.of()
        : List.of(
            addition(name, extra.document(), false, setBy, () -> write.accept(policy.only(stays))));
  }

  /**
   * The Deny statements in a resource's policy, except Chandler's own, which denies plain HTTP.
   * They are never removed, but are reported because they may be why an app is refused.
   */
  private static List<Attachment> denials(String resource, String document) {
    var found =
        PolicyDocument.of(document)
            .only(
                it ->
                    PolicyDocument.denies(it)
                        && !KeptStatements.isOwn(it)
                        && it.findValue("aws:SecureTransport") == null);
    return found.isEmpty()
        ? List.of()
        : List.of(
            addition(
                "a Deny in the policy of " + resource,
                found.document(),
                true,
                (_, _) -> false,
                () -> {}));
  }

  /**
   * Writes rules as the JSON that the AWS CLI prints and accepts, so that a user can restore them.
   */
  private static String json(List<? extends SdkPojo> rules) {
    return Json.write(plain(rules));
  }

  private static Object plain(Object value) {
    return switch (value) {
      case SdkPojo pojo -> {
        var fields = new TreeMap<String, Object>();
        for (var field : pojo.sdkFields()) {
          Optional.ofNullable(field.getValueOrDefault(pojo))
              .filter(it -> !it.equals(List.of()))
              .ifPresent(it -> fields.put(field.memberName(), plain(it)));
        }
        yield fields;
      }
      case List<?> items -> items.stream().map(AwsAttachments::plain).toList();
      case Instant time -> time.toString();
      default -> value;
    };
  }

  private static Attachment addition(
      String name,
      String content,
      boolean stays,
      BiPredicate<String, JsonNode> setBy,
      Runnable remove) {
    return new Attachment(
        name, content, () -> stays, setBy, () -> AwsErrors.write("removing the " + name, remove));
  }

  private static List<Attachment> read(String what, Supplier<List<Attachment>> read) {
    return AwsErrors.unlessAbsent("reading " + what, () -> Optional.of(read.get()))
        .orElse(List.of());
  }
}
