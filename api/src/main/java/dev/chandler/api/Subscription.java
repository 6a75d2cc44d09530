package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source of a queue's messages: a Topic, or a Bucket's events. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Subscription(
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a Topic in this namespace, or namespace/name of one that is shared with it.")
        @Nullable String topic,
    @JsonPropertyDescription(
            "For a topic: an SNS filter policy, such as {type: [paid]}. Default: every message.")
        @Nullable ObjectNode filter,
    @JsonPropertyDescription(
            "What the filter looks at: the message's Attributes, or its JSON Body. Default: Attributes.")
        @Nullable FilterScope filterOn,
    @JsonPropertyDescription(
            "For a topic: delivers each message as it was published, without SNS's JSON envelope. Default: false.")
        @Nullable Boolean raw,
    @Pattern(Api.SHARED_NAME)
        @Size(max = 264)
        @JsonPropertyDescription(
            "The name of a Bucket in this namespace, or namespace/name of one that is shared with it.")
        @Nullable String bucket,
    @Size(max = 6)
        @JsonPropertyDescription("For a bucket: what must happen to an object. Default: Created.")
        List<Event> events,
    @Size(min = 1, max = 1024)
        @JsonPropertyDescription("For a bucket: what the object's key starts with.")
        @Nullable String prefix,
    @Size(min = 1, max = 1024)
        @JsonPropertyDescription("For a bucket: what the object's key ends with.")
        @Nullable String suffix) {

  public Subscription {
    events = requireNonNullElse(events, List.of());
  }

  /** The part of a message that a filter looks at, spelled as in manifests. */
  public enum FilterScope {
    Attributes,
    Body
  }

  /** What can happen to an object in a bucket, spelled as in manifests. */
  public enum Event {
    Created,
    Removed,
    Expired,
    Transitioned,
    Restored,
    Tagged
  }
}
