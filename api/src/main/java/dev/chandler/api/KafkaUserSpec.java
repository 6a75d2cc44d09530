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

/** Who a user is, and what it may touch. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record KafkaUserSpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9][A-Za-z0-9_.@-]*$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The end of the secret's name, and the user name unless passwordSecret gives one: up to 64 letters, digits and _.@-. Default: one that Chandler derives. Fixed once set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the user and its state, for an object of the same name to pick up. Delete destroys it. Default: Delete, or Retain for what was adopted.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_secretsmanager_secret. docs/presets.md lists those that may be set. They follow the provider's schema, and may change with it.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a KafkaCluster in this namespace, or namespace/name of one that is shared with it. Required, and fixed once set.")
        String kafkaCluster,
    @Size(max = 100) @JsonPropertyDescription("The topics that the user may use. Default: none.")
        List<Topics> topics,
    @Size(max = 100)
        @JsonPropertyDescription(
            "The starts of the consumer groups that it may join. Default: the prefixes of the topics that it reads.")
        List<String> groups,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "A Secret of exactly username and password. Editing it changes the password. Default: a generated one.")
        @Nullable String passwordSecret,
    @Nullable String rotateEvery)
    implements PasswordSpec {

  public KafkaUserSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Delete);
    kafkaCluster = requireNonNullElse(kafkaCluster, "");
    topics = requireNonNullElse(topics, List.of());
    groups = requireNonNullElse(groups, List.of());
  }

  /** Access to the topics that start alike. */
  public record Topics(
      @Required
          @Pattern(PREFIX)
          @JsonPropertyDescription("The start of their names: letters, digits and ._-.")
          String prefix,
      @Required
          @JsonPropertyDescription(
              "Read consumes. Write produces, creates topics, and uses transactional ids with this prefix.")
          IdentitySpec.Level level) {}

  public static final String PREFIX = "^[A-Za-z0-9._-]{1,249}$";
}
