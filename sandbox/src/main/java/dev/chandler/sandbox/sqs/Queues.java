package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.iam.PolicyText;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creates, changes and deletes queues. */
final class Queues {
  /** How long a deleted queue's name stays taken. In AWS it is a minute. */
  private static final Duration NAME_HELD = Duration.ofSeconds(1);

  private static final String REDRIVE_POLICY = "RedrivePolicy";
  private static final String ALLOW_POLICY = "RedriveAllowPolicy";

  private final Moto moto;
  private final InstantSource clock;
  private final Map<Queue, Instant> deletedAt = new HashMap<>();

  /** Each queue's RedriveAllowPolicy, which is stored here because moto never returns it. */
  private final Store<String> allowPolicies;

  Queues(ServiceContext surroundings) {
    moto = surroundings.moto();
    clock = surroundings.clock();
    allowPolicies =
        new Store<>(surroundings.folder().resolve("sqs/redrive-allow-policies"), String.class);
  }

  /** All of a queue's attributes, as AWS gives them. */
  Optional<ObjectNode> find(Queue queue) throws IOException {
    var input = queue.input();
    input.putArray("AttributeNames").add("All");
    var found =
        queue
            .api(moto)
            .find("GetQueueAttributes", input)
            .map(it -> it.withObjectProperty("Attributes"));
    found.ifPresent(
        attributes -> {
          allowPolicies
              .find(queue.scope(), queue.name())
              .ifPresent(it -> attributes.put(ALLOW_POLICY, it));
          // Remove moto's whitespace from the JSON, which the provider would see as a change.
          for (var policy : List.of(REDRIVE_POLICY, "Policy")) {
            if (attributes.has(policy)) {
              attributes.put(policy, Request.objectIn(attributes.path(policy).asText()).toString());
            }
          }
          for (var time : List.of("CreatedTimestamp", "LastModifiedTimestamp")) {
            attributes.put(time, Long.toString((long) attributes.path(time).asDouble()));
          }
        });
    return found;
  }

  ObjectNode require(Queue queue) throws IOException {
    return find(queue).orElseThrow(SqsErrors::noSuchQueue);
  }

  synchronized Reply create(Queue queue, ObjectNode input) throws IOException {
    var attributes = input.withObjectProperty("Attributes");
    QueueRules.checkName(queue, attributes);
    check(queue, attributes, Trees.object());
    var existing = find(queue);
    if (existing.isPresent()) {
      checkSame(queue, input, existing.get());
      return queue.api(moto).read("GetQueueUrl", Trees.object().put("QueueName", queue.name()));
    }
    if (clock.instant().minus(NAME_HELD).isBefore(deletedAt.getOrDefault(queue, Instant.MIN))) {
      throw SqsErrors.deletedRecently();
    }
    deletedAt.remove(queue);
    allowPolicies.remove(queue.scope(), queue.name());
    return write(queue, "CreateQueue", input);
  }

  synchronized Reply update(Queue queue, ObjectNode input) throws IOException {
    var current = require(queue);
    var changes = input.withObjectProperty("Attributes");
    if (queue.isFifo() && changes.has("FifoQueue") && !changes.remove("FifoQueue").asBoolean()) {
      throw new Refused(
          400,
          "InvalidAttributeValue",
          "Invalid value for the parameter FifoQueue. Reason: Modifying queue type is not supported.");
    }
    check(queue, changes, current);
    // moto drops the policy unless every change repeats it.
    if (!changes.has("Policy") && current.has("Policy")) {
      changes.set("Policy", current.get("Policy"));
    }
    return write(queue, "SetQueueAttributes", input);
  }

  synchronized Reply delete(Queue queue) throws IOException {
    require(queue);
    var reply = queue.api(moto).write("DeleteQueue", queue.input());
    allowPolicies.remove(queue.scope(), queue.name());
    deletedAt.put(queue, clock.instant());
    return reply;
  }

  /** Checks the attributes that are being set, and rewrites their policy as SQS does. */
  private void check(Queue queue, ObjectNode changes, JsonNode current) throws IOException {
    QueueRules.checkAttributes(queue, changes, current);
    var policy = PolicyText.parse(changes.path("Policy").asText());
    if (policy.isPresent()) {
      changes.put("Policy", QueuePolicy.checked(policy.get(), moto, queue.account()));
    }
    var redrive = changes.path(REDRIVE_POLICY).asText();
    if (!redrive.isEmpty()) {
      var target = queue.sibling(Request.objectIn(redrive).path("deadLetterTargetArn").asText());
      QueueRules.checkRedrive(queue, redrive, find(target));
    }
  }

  /**
   * Refuses CreateQueue for an existing queue if its attributes or tags differ. The call must
   * change nothing, whereas moto would replace the queue's tags.
   */
  private void checkSame(Queue queue, JsonNode input, JsonNode current) throws IOException {
    var exists = "A queue already exists with the same name and ";
    for (var wanted : input.path("Attributes").properties()) {
      if (!isSame(wanted.getValue().asText(), current.path(wanted.getKey()).asText())) {
        throw new Refused(
            400,
            "QueueAlreadyExists",
            exists + "a different value for attribute " + wanted.getKey());
      }
    }
    var tags = queue.api(moto).read("ListQueueTags", queue.input()).json().path("Tags");
    if (!input.path("tags").isEmpty() && !input.path("tags").equals(tags)) {
      throw new Refused(400, "QueueAlreadyExists", exists + "different tags");
    }
  }

  private static boolean isSame(String one, String other) {
    return one.startsWith("{")
        ? Request.objectIn(one).equals(Request.objectIn(other))
        : one.equals(other);
  }

  private Reply write(Queue queue, String action, ObjectNode input) throws IOException {
    var attributes = input.withObjectProperty("Attributes");
    // Turning on one kind of encryption turns off the other.
    if (!attributes.path("KmsMasterKeyId").asText().isEmpty()) {
      attributes.put("SqsManagedSseEnabled", "false");
    } else if (attributes.path("SqsManagedSseEnabled").asBoolean()) {
      attributes.put("KmsMasterKeyId", "");
    }
    var allowPolicy = attributes.remove(ALLOW_POLICY);
    var reply = queue.api(moto).write(action, input);
    if (reply.succeeded() && allowPolicy != null) {
      if (allowPolicy.asText().isEmpty()) {
        allowPolicies.remove(queue.scope(), queue.name());
      } else {
        allowPolicies.put(queue.scope(), queue.name(), allowPolicy.asText());
      }
    }
    return reply;
  }
}
