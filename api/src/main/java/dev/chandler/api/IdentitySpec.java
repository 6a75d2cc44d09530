package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The service account that an Identity is for, and what its role may access. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record IdentitySpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9+=,.@_-]{1,64}$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The role's name in AWS: up to 64 letters, digits and +=,.@_-. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the role and its state, and an object with the same name can use them again. Delete destroys it. Default: Delete, or Retain for what was adopted.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_iam_role: description, path, max_session_duration, force_detach_policies. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of the service account whose pods may use the Identity. Default: the Identity's name.")
        @Nullable String serviceAccount,
    @Size(max = 10)
        @JsonPropertyDescription(
            "In place of serviceAccount: several service accounts, such as an app's and that of its hooks.")
        List<String> serviceAccounts,
    @Size(max = 10)
        @JsonPropertyDescription(
            "Who else may assume the role, from the Account's allowedPrincipals. Default: nobody.")
        List<Trust> trust,
    @Size(max = 100)
        @JsonPropertyDescription(
            "What the role may do with Chandler's own objects. Default: nothing.")
        List<Access> access,
    @Size(max = 10)
        @JsonPropertyDescription(
            "The ARNs of managed policies, from the Account's allowedPolicies. Default: none.")
        List<String> policies,
    @Size(max = 50)
        @JsonPropertyDescription(
            "Further statements of the role's policy, within the Account's allowedStatements. Default: none.")
        List<InlineStatement> statements,
    @Pattern(ROLE_ARN)
        @JsonPropertyDescription(
            "The ARN of an existing role, from the Account's allowedRoles. Chandler then creates no role, and does not change this one.")
        @Nullable String roleArn,
    @JsonPropertyDescription(
            "How pods receive the role's credentials. Default: the Account's choice at the time when the Identity is created. status.delivery shows it.")
        @Nullable Delivery delivery,
    @Min(2400)
        @Max(43200)
        @JsonPropertyDescription(
            "How long each set of credentials lasts, for the delivery Secret. It must be at least 2400, so that the kubelet and SDKs have time to pick up the next set. If STS allows only an hour, an hour is used. Default: 3600.")
        @Nullable Integer sessionSeconds)
    implements ReportableSpec {

  public IdentitySpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Delete);
    serviceAccounts = requireNonNullElse(serviceAccounts, List.of());
    trust = requireNonNullElse(trust, List.of());
    access = requireNonNullElse(access, List.of());
    policies = requireNonNullElse(policies, List.of());
    statements = requireNonNullElse(statements, List.of());
  }

  /** The service accounts whose pods may use the Identity that has this name. */
  public List<String> serviceAccountsOf(String identity) {
    var named =
        Stream.concat(Stream.ofNullable(serviceAccount), serviceAccounts.stream())
            .distinct()
            .toList();
    return named.isEmpty() ? List.of(identity) : named;
  }

  /** A principal from outside the cluster that may assume the role. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Trust(
      @Required
          @Size(min = 1, max = 2048)
          @JsonPropertyDescription(
              "An AWS account's id, an organization's id, a service such as lambda.amazonaws.com, or the ARN of a role, a user, or an OIDC or SAML provider.")
          String principal,
      @Size(max = 8)
          @JsonPropertyDescription(
              "Conditions that must all be true, such as one on sts:ExternalId. An OIDC provider needs one on the token's sub.")
          List<Condition> conditions) {
    public Trust {
      conditions = requireNonNullElse(conditions, List.of());
    }
  }

  /** A statement of an IAM policy. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record InlineStatement(
      @JsonPropertyDescription("Default: Allow.") Effect effect,
      @Required
          @Size(min = 1, max = 100)
          @JsonPropertyDescription("IAM actions, such as dynamodb:GetItem.")
          List<String> actions,
      @Required
          @Size(min = 1, max = 100)
          @JsonPropertyDescription("ARNs, or *. Policy variables are not allowed.")
          List<String> resources,
      @Size(max = 20) @JsonPropertyDescription("Conditions that must all be true. Default: none.")
          List<Condition> conditions) {
    public InlineStatement {
      effect = requireNonNullElse(effect, Effect.Allow);
      conditions = requireNonNullElse(conditions, List.of());
    }
  }

  /** A condition of a statement. */
  public record Condition(
      @Required
          @Pattern("^[A-Za-z:]+$")
          @JsonPropertyDescription("An IAM condition operator, such as StringEquals.")
          String test,
      @Required
          @Size(min = 1, max = 256)
          @JsonPropertyDescription("A condition key, such as aws:SourceVpc.")
          String key,
      @Required
          @Size(min = 1, max = 50)
          @JsonPropertyDescription("The values, of which at least one must match.")
          List<String> values) {}

  /** Whether a statement allows or denies, spelled as in manifests. */
  public enum Effect {
    Allow,
    Deny
  }

  public static final String ROLE_ARN =
      "^arn:aws[a-z-]*:iam::[0-9]{12}:role/[A-Za-z0-9+=,.@_/-]{0,511}[A-Za-z0-9+=,.@_-]$";

  /** Access to one of Chandler's objects. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Access(
      @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a Bucket in this namespace, or namespace/name of one that is shared with it.")
          @Nullable String bucket,
      @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a Queue in this namespace, or namespace/name of one that is shared with it.")
          @Nullable String queue,
      @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a Topic in this namespace, or namespace/name of one that is shared with it.")
          @Nullable String topic,
      @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a KafkaCluster in this namespace, or namespace/name of one that is shared with it.")
          @Nullable String kafkaCluster,
      @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription(
              "The name of a Resource in this namespace. Its Recipe says what each level allows.")
          @Nullable String resource,
      @Pattern(Api.SHARED_NAME)
          @Size(max = 240)
          @JsonPropertyDescription(
              "The name of a LogicalDatabase in this namespace, or namespace/name of one that is shared with it. The role logs in to it with IAM, at the level Read or ReadWrite.")
          @Nullable String database,
      @Size(min = 1, max = 1024)
          @JsonPropertyDescription(
              "For a bucket: the prefix of the keys that the role may use. For a kafkaCluster: the prefix of its topics, consumer groups and transactional ids, in letters, digits and ._-. Default: all.")
          @Nullable String prefix,
      @Required
          @JsonPropertyDescription(
              "Read lists and gets objects, or receives and deletes messages. Write puts and deletes objects, but not old versions, or sends or publishes messages.")
          Level level) {
    /**
     * The names of the objects that this entry refers to, by kind. A valid entry has exactly one.
     */
    public SequencedMap<String, String> targets() {
      var targets = new LinkedHashMap<String, String>();
      Optional.ofNullable(bucket).ifPresent(it -> targets.put("Bucket", it));
      Optional.ofNullable(resource).ifPresent(it -> targets.put("Resource", it));
      Optional.ofNullable(queue).ifPresent(it -> targets.put("Queue", it));
      Optional.ofNullable(topic).ifPresent(it -> targets.put("Topic", it));
      Optional.ofNullable(kafkaCluster).ifPresent(it -> targets.put("KafkaCluster", it));
      Optional.ofNullable(database).ifPresent(it -> targets.put("LogicalDatabase", it));
      return targets;
    }
  }

  /** The level of access, spelled as in manifests. */
  public enum Level {
    Read,
    Write,
    ReadWrite;

    public boolean reads() {
      return this != Write;
    }

    public boolean writes() {
      return this != Read;
    }
  }
}
