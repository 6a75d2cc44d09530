package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A topic's settings. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record TopicSpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9_-]+([.]fifo)?$")
        @Size(max = 256)
        @JsonPropertyDescription(
            "The topic's name in AWS: up to 256 letters, digits, hyphens and _. A FIFO topic's gets .fifo at its end. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the topic and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_sns_topic: display_name, signature_version, tracing_config, fifo_throughput_scope. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @JsonPropertyDescription(
            "Keeps order, and drops duplicates. A change replaces the topic. Default: true if name ends with .fifo.")
        Boolean fifo,
    @JsonPropertyDescription(
            "For a FIFO topic: messages with the same body are duplicates. Default: false.")
        Boolean contentBasedDeduplication,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts messages. Default: the key that AWS manages for SNS, under which only roles of the same AWS account can publish.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @JsonPropertyDescription(
            "A label selector for the other namespaces that may subscribe or publish, with the most that they may have. Default: none.")
        @Nullable Sharing sharedWith,
    List<PolicyStatement> statements,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete destroy a topic that has subscriptions which Chandler did not make. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements PolicySpec, ReportableSpec {

  public TopicSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    fifo = requireNonNullElse(fifo, name != null && name.endsWith(".fifo"));
    contentBasedDeduplication = requireNonNullElse(contentBasedDeduplication, false);
    statements = requireNonNullElse(statements, List.of());
  }
}
