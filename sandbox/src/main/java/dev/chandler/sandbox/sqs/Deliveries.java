package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServiceContext;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Messages that other services send to queues. Each needs the queue's policy and its key's to allow
 * the service. AWS tells nobody why it drops one, so the reason goes only to the gateway's log.
 */
public final class Deliveries {
  private static final Logger LOG = LoggerFactory.getLogger(Deliveries.class);
  private static final String SEND = "SendMessage";

  private final ServiceContext surroundings;
  private final Queues queues;
  private final Messages messages;

  Deliveries(ServiceContext surroundings, Queues queues, Messages messages) {
    this.surroundings = surroundings;
    this.queues = queues;
    this.messages = messages;
  }

  /** Returns whether the queue exists, and would take a message from the sender. */
  public boolean accepts(ServicePrincipal sender, Queue queue) throws IOException {
    try {
      authorize(sender, queue, queues.require(queue));
      return true;
    } catch (Refused refused) {
      LOG.info("{} does not accept {}: {}", queue.arn(), sender.sourceArn(), refused.words());
      return false;
    }
  }

  /**
   * Sends a message, and returns whether the queue took it.
   *
   * @param message the members of SendMessage, without the queue
   */
  public boolean deliver(ServicePrincipal sender, Queue queue, ObjectNode message)
      throws IOException {
    try {
      var attributes = queues.require(queue);
      authorize(sender, queue, attributes);
      QueueRules.checkMessage(message, attributes);
      return messages.pass(queue, SEND, queue.input().setAll(message)).succeeded();
    } catch (Refused refused) {
      LOG.info(
          "Dropped a message from {} to {}: {}", sender.sourceArn(), queue.arn(), refused.words());
      return false;
    }
  }

  private void authorize(ServicePrincipal sender, Queue queue, JsonNode attributes)
      throws IOException {
    var policy = attributes.path("Policy").asText();
    var needed = Requirement.on("sqs:" + SEND, queue.arn(), queue.account(), policy);
    if (!surroundings.iam().allows(sender, needed)) {
      throw Refused.denied(sender, needed.action(), queue.arn());
    }
    new QueueKey(surroundings, queue, attributes).check(sender, SEND);
  }
}
