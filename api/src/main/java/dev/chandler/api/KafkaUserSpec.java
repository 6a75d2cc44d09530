package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Kafka user's login, and the topics and consumer groups that the user may access. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record KafkaUserSpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9][A-Za-z0-9_.@-]*$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The user name, unless passwordSecret gives one. It is also the last part of the secret's name in AWS. It has up to 64 letters, digits and _.@-. A user with this field has one login, so its rotations have a gap. Default: a name that Chandler generates, which gains or loses the ending +2 at each rotation. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the user and its state, and an object with the same name can use them again. Delete destroys it. Default: Delete, or Retain for what was adopted.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_secretsmanager_secret. docs/guides/presets.md lists those that may be set. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a KafkaCluster in this namespace, or namespace/name of one that is shared with it. It is required. Once the user exists, it can change only to a name that this cluster has moved to.")
        String kafkaCluster,
    @Size(max = 100) @JsonPropertyDescription("The topics that the user may use. Default: none.")
        List<Topics> topics,
    @Size(max = 100)
        @JsonPropertyDescription(
            "The prefixes of the consumer groups that the user may join. Default: the prefixes of the topics that it reads.")
        List<String> groups,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of a Secret with exactly two keys, username and password. Editing it changes the password. Default: a generated one.")
        @Nullable String passwordSecret,
    @Nullable String rotateEvery,
    @Pattern(DURATION)
        @JsonPropertyDescription(
            "How long the old login still works once the workloads have rolled, such as 90s or 1h. It applies only if Chandler has chosen both the user name and the password. Default: 5m.")
        @Nullable String rotationGrace)
    implements PasswordSpec {

  public KafkaUserSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Delete);
    kafkaCluster = requireNonNullElse(kafkaCluster, "");
    topics = requireNonNullElse(topics, List.of());
    groups = requireNonNullElse(groups, List.of());
  }

  /** Access to the topics whose names start with a prefix. */
  public record Topics(
      @Required
          @Pattern(PREFIX)
          @JsonPropertyDescription("The prefix of the topics' names: letters, digits and ._-.")
          String prefix,
      @Required
          @JsonPropertyDescription(
              "Read consumes. Write produces, creates topics, and uses transactional ids with this prefix.")
          IdentitySpec.Level level) {}

  public static final String PREFIX = "^[A-Za-z0-9._-]{1,249}$";
}
