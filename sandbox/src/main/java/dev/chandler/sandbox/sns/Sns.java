package dev.chandler.sandbox.sns;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Tags;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.sqs.Deliveries;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.Service;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** SNS's API. */
public final class Sns implements Service {
  private static final int PAGE = 100;

  private final Api api;
  private final Topics topics;
  private final Subscriptions subscriptions;
  private final Publisher publisher;
  private final Tags tags;

  public Sns(ServiceContext surroundings, Deliveries deliveries) {
    api = new Api(surroundings.tools(), "sns");
    topics = new Topics(surroundings);
    subscriptions = new Subscriptions(surroundings.folder());
    publisher = new Publisher(surroundings, subscriptions, deliveries);
    tags = new Tags(surroundings.folder().resolve("sns/tags"), SnsErrors::invalid);
  }

  /** Describes a call. Its resource is a topic, even if it names a subscription. */
  @Override
  public Operation operation(Request request, String account, String region) {
    var parameters = request.parameters();
    var topic =
        Stream.of("TopicArn", "ResourceArn", "TargetArn", "SubscriptionArn")
            .flatMap(it -> Stream.ofNullable(parameters.get(it)))
            .map(it -> Splitter.on(':').splitToStream(it).limit(6).collect(joining(":")))
            .findFirst()
            .or(
                () ->
                    Optional.ofNullable(parameters.get("Name"))
                        .map(it -> new Scope(account, region).arn("sns", it)));
    var action = Operation.of(request, "sns").action();
    return new Operation(
        "sns", action, "sns:" + action.replaceFirst("Batch$", ""), topic.orElse("*"));
  }

  @Override
  public List<Requirement> requirements(Call call) {
    return new TopicAccess(topics, subscriptions).requirements(call, api.peek(call.request()));
  }

  @Override
  public Reply answer(Call call) throws IOException {
    var action = call.operation().action();
    var input = api.input(call.request());
    return api.reply(
        action,
        switch (action) {
          case "Publish" -> publisher.publish(call.caller(), topics.require(topic(call)), input);
          case "PublishBatch" ->
              publisher.publishBatch(
                  call.caller(),
                  topics.require(topic(call)),
                  input.path("PublishBatchRequestEntries"));
          default -> call.operation().isWrite() ? change(call, input) : read(call, input);
        });
  }

  private Object read(Call call, JsonNode input) {
    return switch (call.operation().action()) {
      case "GetTopicAttributes" -> Map.of("Attributes", described(topics.require(topic(call))));
      case "GetSubscriptionAttributes" ->
          Map.of("Attributes", subscriptions.require(subscription(call, input)).described());
      case "ListTagsForResource" ->
          Map.of("Tags", tags.listOf(Scope.of(call), taggable(call).text()));
      case "ListTopics" ->
          Page.ofSize(
              PAGE,
              input,
              "Topics",
              topics.in(Scope.of(call)).stream()
                  .map(it -> Map.of("TopicArn", it.arn().text()))
                  .toList());
      case "ListSubscriptions" -> page(input, subscriptions.ownedIn(Scope.of(call)));
      case "ListSubscriptionsByTopic" ->
          page(input, subscriptions.to(topics.require(topic(call)).arn()));
      default -> throw unsupported(call);
    };
  }

  private synchronized Object change(Call call, JsonNode input) throws IOException {
    var name = input.path("AttributeName").asText();
    var value = input.path("AttributeValue").asText();
    switch (call.operation().action()) {
      case "CreateTopic" -> {
        var arn = new TopicArn(Scope.of(call), input.path("Name").asText());
        create(arn, input);
        return Map.of("TopicArn", arn.text());
      }
      case "Subscribe" -> {
        var made = subscriptions.subscribe(call.caller(), topics.require(topic(call)).arn(), input);
        var hidden = made.pending() && !input.path("ReturnSubscriptionArn").asBoolean();
        return Map.of("SubscriptionArn", hidden ? "pending confirmation" : made.arn());
      }
      case "SetTopicAttributes" -> topics.set(topic(call), name, value);
      case "DeleteTopic" -> delete(topic(call));
      case "SetSubscriptionAttributes" -> subscriptions.set(subscription(call, input), name, value);
      case "Unsubscribe" -> subscriptions.unsubscribe(subscription(call, input));
      case "TagResource" -> tags.add(Scope.of(call), taggable(call).text(), input.path("Tags"));
      case "UntagResource" ->
          tags.remove(Scope.of(call), taggable(call).text(), Trees.strings(input.path("TagKeys")));
      default -> throw unsupported(call);
    }
    return Map.of();
  }

  private void create(TopicArn arn, JsonNode input) throws IOException {
    var topic = topics.requested(arn, input.path("Attributes"));
    var wanted = input.path("Tags");
    if (topics.find(arn).isEmpty()) {
      tags.add(arn.scope(), arn.text(), wanted);
      topics.save(topic);
    } else if (!wanted.isEmpty()
        && !entries(wanted).equals(entries(Trees.of(tags.listOf(arn.scope(), arn.text()))))) {
      throw SnsErrors.invalid("Tags Reason: Topic already exists with different tags");
    }
  }

  private static Set<JsonNode> entries(JsonNode list) {
    return Set.copyOf(list.valueStream().toList());
  }

  private void delete(TopicArn arn) {
    subscriptions.forget(arn);
    publisher.forget(arn);
    tags.forget(arn.scope(), arn.text());
    topics.delete(arn);
  }

  private Map<String, String> described(Topic topic) {
    var all = subscriptions.to(topic.arn());
    long pending = all.stream().filter(Subscription::pending).count();
    var attributes = new TreeMap<>(topic.attributes());
    attributes.put("TopicArn", topic.arn().text());
    attributes.put("Owner", topic.arn().account());
    attributes.put("SubscriptionsConfirmed", Long.toString(all.size() - pending));
    attributes.put("SubscriptionsPending", Long.toString(pending));
    attributes.put("SubscriptionsDeleted", "0");
    return attributes;
  }

  private static JsonNode page(JsonNode input, List<Subscription> all) {
    return Page.ofSize(
        PAGE, input, "Subscriptions", all.stream().map(Subscription::listed).toList());
  }

  /** Returns the call's topic, which must be in the region that was called. */
  private static TopicArn topic(Call call) {
    var arn = TopicArn.parse(call.operation().resource());
    if (!arn.scope().region().equals(call.region())) {
      throw SnsErrors.invalid("TopicArn");
    }
    return arn;
  }

  private static String subscription(Call call, JsonNode input) {
    var arn = input.path("SubscriptionArn").asText();
    if (!arn.startsWith(topic(call).text() + ":")) {
      throw SnsErrors.invalid("SubscriptionArn");
    }
    return arn;
  }

  private TopicArn taggable(Call call) {
    return topics
        .find(topic(call))
        .orElseThrow(() -> new Refused(404, "ResourceNotFound", "Resource does not exist"))
        .arn();
  }

  private static Refused unsupported(Call call) {
    return new Refused(
        400, "InvalidAction", "The sandbox's SNS has no " + call.operation().action());
  }

  @Override
  public Map<String, Map<String, String>> tagged(String account, String region) {
    return tags.in(account, region);
  }

  @Override
  public Reply refusal(Refused refused, Request request, Operation operation) {
    return api.refusal(SnsErrors.translated(refused));
  }
}
