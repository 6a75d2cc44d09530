package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A queue's settings. The defaults are in this record and not in the CRD, so that a Preset can
 * change them.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record QueueSpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9_-]+([.]fifo)?$")
        @Size(max = 80)
        @JsonPropertyDescription(
            "The queue's name in AWS: up to 80 letters, digits, hyphens and _. A FIFO queue's gets .fifo at its end. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the queue and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_sqs_queue. docs/guides/presets.md lists those that may be set. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @JsonPropertyDescription(
            "Keeps order, and drops duplicates. A change replaces the queue. Default: true if name ends with .fifo.")
        Boolean fifo,
    @JsonPropertyDescription(
            "For a FIFO queue: messages with the same body are duplicates. Default: false.")
        Boolean contentBasedDeduplication,
    @Min(0)
        @Max(43200)
        @JsonPropertyDescription(
            "How long a message that has been received is hidden. Default: 30.")
        Integer visibilityTimeoutSeconds,
    @Min(60)
        @Max(1209600)
        @JsonPropertyDescription("How long a message is kept. Default: 345600, which is four days.")
        Integer retentionSeconds,
    @JsonPropertyDescription(
            "Moves messages that keep failing to a second queue; {} takes the defaults. Default: none.")
        @Nullable DeadLetter deadLetter,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts messages. Default: keys that SQS manages.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @Size(max = 20)
        @JsonPropertyDescription(
            "The Topics and the Buckets' events that are delivered to the queue. Default: none.")
        List<Subscription> subscriptions,
    @JsonPropertyDescription(
            "A label selector for the other namespaces that may use the queue, with the most that they may have. Default: none.")
        @Nullable Sharing sharedWith,
    List<PolicyStatement> statements,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete destroy a queue that has messages. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements PolicySpec, ReportableSpec {

  public QueueSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    fifo = requireNonNullElse(fifo, name != null && name.endsWith(".fifo"));
    contentBasedDeduplication = requireNonNullElse(contentBasedDeduplication, false);
    visibilityTimeoutSeconds = requireNonNullElse(visibilityTimeoutSeconds, 30);
    retentionSeconds = requireNonNullElse(retentionSeconds, 345_600);
    subscriptions = requireNonNullElse(subscriptions, List.of());
    sharedWith = sharedWith == null ? null : sharedWith.withDefault(IdentitySpec.Level.Write);
    statements = requireNonNullElse(statements, List.of());
  }

  /** Where failing messages go. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record DeadLetter(
      @Min(1)
          @Max(1000)
          @JsonPropertyDescription(
              "How many times a message is received before it moves to the dead-letter queue. Default: 10.")
          Integer maxReceiveCount,
      @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription(
              "The name of a Queue in this namespace. Default: Chandler creates a queue whose name ends with -dlq, and which keeps messages for 14 days.")
          @Nullable String queue) {
    public DeadLetter {
      maxReceiveCount = requireNonNullElse(maxReceiveCount, 10);
    }
  }
}
