package dev.chandler.sandbox.sqs;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** SQS, in the JSON protocol that current SDKs speak. */
public final class Sqs implements Service {
  private static final Pattern MOTO_URL = Pattern.compile("http://[^/\"]+/");

  /** The actions that no policy can allow to another account. */
  private static final Pattern OWNER_ONLY =
      Pattern.compile(
          "(Add|Remove)Permission|(Create|Delete|Tag|Untag)Queue|ListQueues|ListQueueTags|SetQueueAttributes");

  private final ServiceContext surroundings;
  private final Moto moto;
  private final Queues queues;
  private final Messages messages;

  public Sqs(ServiceContext surroundings) throws IOException {
    this.surroundings = surroundings;
    moto = surroundings.moto();
    queues = new Queues(surroundings);
    messages = new Messages(surroundings);
  }

  /** Describes a call. A batch action needs the same permission as its single-message form. */
  @Override
  public Operation operation(Request request, String account, String region) {
    var action = Operation.of(request, "sqs").action();
    var queue = Queue.in(request.json(), account, region);
    return new Operation(
        "sqs",
        action,
        "sqs:" + action.replaceFirst("Batch$", ""),
        queue.name().isEmpty()
            ? queue.sibling(request.json().path("QueueNamePrefix").asText()).arn()
            : queue.arn());
  }

  /** Adds the queue's policy. Whoever may ask about a missing queue is told that it is missing. */
  @Override
  public List<Requirement> requirements(Call call) throws IOException {
    var queue = Queue.in(call.request().json(), call.account(), call.region());
    var own = Requirement.of(call, queue.arn());
    var policy = queues.find(queue).map(it -> it.path("Policy").asText());
    if (!queue.account().equals(call.account())
        && OWNER_ONLY.matcher(call.operation().action()).matches()) {
      return List.of(own.ownedBy(queue.account(), ""));
    }
    return List.of(policy.map(it -> own.ownedBy(queue.account(), it)).orElse(own));
  }

  /** Returns the way in for the messages of other services. */
  public Deliveries deliveries() {
    return new Deliveries(surroundings, queues, messages);
  }

  @Override
  public Reply answer(Call call) throws IOException {
    if (call.request().header("x-amz-target").isEmpty()) {
      throw new Refused(400, "InvalidAction", "The sandbox's SQS speaks only the JSON protocol");
    }
    var action = call.operation().action();
    var input = call.request().json();
    var queue = Queue.in(input, call.account(), call.region());
    return switch (action) {
      case "CreateQueue" -> leadingHere(call, queues.create(queue, input));
      case "GetQueueUrl", "ListQueues", "ListDeadLetterSourceQueues" ->
          leadingHere(call, queue.api(moto).read(action, input));
      case "GetQueueAttributes" -> attributes(queue, input.path("AttributeNames"));
      case "SetQueueAttributes" -> queues.update(queue, input);
      case "ListQueueTags" -> {
        var reply = queue.api(moto).forward(call, input);
        yield reply.succeeded() && reply.json().path("Tags").isEmpty() ? reply.saying("{}") : reply;
      }
      case "DeleteQueue" -> {
        messages.forget(queue);
        yield queues.delete(queue);
      }
      default ->
          action.contains("Message") || action.equals("PurgeQueue")
              ? aboutMessages(call, queue, input)
              : queue.api(moto).forward(call, input);
    };
  }

  private Reply aboutMessages(Call call, Queue queue, ObjectNode input) throws IOException {
    var action = call.operation().action();
    var attributes = queues.require(queue);
    new QueueKey(surroundings, queue, attributes).check(call.caller(), action);
    if (action.equals("SendMessage")) {
      QueueRules.checkMessage(input, attributes);
    }
    return action.equals("ReceiveMessage")
        ? messages.receive(queue, attributes, input)
        : messages.pass(queue, action, input);
  }

  private Reply attributes(Queue queue, JsonNode wanted) throws IOException {
    var attributes = queues.require(queue);
    var names = Trees.strings(wanted);
    var output =
        Trees.object()
            .set("Attributes", names.contains("All") ? attributes : attributes.retain(names));
    return Reply.of(200, "application/x-amz-json-1.0", output.toString());
  }

  /** Rewrites the queue URLs in moto's reply, so that they point at the gateway instead of moto. */
  private static Reply leadingHere(Call call, Reply reply) throws IOException {
    var here = Matcher.quoteReplacement("http://" + call.request().header("host") + "/");
    return reply.saying(MOTO_URL.matcher(reply.text()).replaceAll(here));
  }

  @Override
  public Reply refusal(Refused refused, Request request, Operation operation) {
    return request.header("x-amz-target").isEmpty()
        ? refused.reply(request, operation)
        : SqsErrors.reply(refused);
  }
}
