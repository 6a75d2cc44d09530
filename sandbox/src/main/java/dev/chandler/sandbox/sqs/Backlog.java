package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.wire.Moto;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Stores the undeleted messages, so that they can be sent to moto again after a restart.
 *
 * <p>The journal cannot do this. The result of a receive depends on the clock, so a replay would
 * produce different receipt handles, and the replayed deletes would not match them.
 */
final class Backlog {
  /**
   * A stored message.
   *
   * @param id moto's message id, which changes when moto restarts
   * @param queue the queue in which the message was last seen
   * @param boundFor the queue in which it will next be seen; this is the dead-letter queue once the
   *     message has reached its maximum receive count
   * @param content the SendMessage members that make up the message
   */
  record Kept(long order, String id, String queue, String boundFor, JsonNode content) {}

  private static final List<String> CONTENT =
      List.of("MessageBody", "MessageAttributes", "MessageGroupId", "MessageDeduplicationId");

  private final Store<Kept> store;
  private final Map<String, Store.Entry<Kept>> byId = new HashMap<>();
  private final Map<String, String> idsByReceipt = new HashMap<>();
  private long next;

  /** Sends moto the messages that an earlier run of the gateway stored, in their original order. */
  Backlog(Path folder, Moto moto) throws IOException {
    store = new Store<>(folder.resolve("sqs/messages"), Kept.class);
    var earlier =
        store.everywhere().stream().sorted(Comparator.comparingLong(it -> it.value().order()));
    for (var entry : earlier.toList()) {
      var kept = entry.value();
      var queue = new Queue(entry.scope().account(), entry.scope().region(), kept.boundFor());
      var input =
          queue.input().put("DelaySeconds", 0).<ObjectNode>setAll((ObjectNode) kept.content());
      var sent = queue.api(moto).find("SendMessage", input);
      if (sent.isPresent()) {
        keep(
            queue,
            new Kept(
                kept.order(),
                sent.get().path("MessageId").asText(),
                queue.name(),
                queue.name(),
                kept.content()));
      } else {
        store.remove(entry.scope(), entry.name());
      }
      next = kept.order() + 1;
    }
  }

  void sent(Queue queue, String id, ObjectNode message) {
    var content = message.deepCopy().retain(CONTENT);
    // moto returns an id for a duplicate but drops it, so a stored copy would never be deleted.
    var duplicate =
        queue.isFifo()
            && in(queue).stream().anyMatch(it -> identity(it.content()).equals(identity(content)));
    if (!duplicate) {
      keep(queue, new Kept(next++, id, queue.name(), queue.name(), content));
    }
  }

  void received(Queue queue, String id, String receipt, Queue boundFor) {
    var entry = byId.get(id);
    if (entry != null) {
      idsByReceipt.put(receipt, id);
      var kept = entry.value();
      keep(queue, new Kept(kept.order(), id, queue.name(), boundFor.name(), kept.content()));
    }
  }

  void deleted(String receipt) {
    Optional.ofNullable(idsByReceipt.get(receipt)).ifPresent(this::forget);
  }

  void emptied(Queue queue) {
    in(queue).forEach(kept -> forget(kept.id()));
  }

  private List<Kept> in(Queue queue) {
    return byId.values().stream()
        .filter(entry -> entry.scope().equals(queue.scope()))
        .map(Store.Entry::value)
        .filter(kept -> kept.queue().equals(queue.name()) || kept.boundFor().equals(queue.name()))
        .toList();
  }

  private void keep(Queue queue, Kept kept) {
    var name = Long.toString(kept.order());
    store.put(queue.scope(), name, kept);
    byId.put(kept.id(), new Store.Entry<>(queue.scope(), name, kept));
  }

  private void forget(String id) {
    Optional.ofNullable(byId.remove(id))
        .ifPresent(entry -> store.remove(entry.scope(), entry.name()));
    idsByReceipt.values().removeIf(id::equals);
  }

  private static String identity(JsonNode content) {
    return content.path("MessageDeduplicationId").asText(content.path("MessageBody").asText());
  }
}
