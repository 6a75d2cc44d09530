package dev.chandler.aws.queue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.api.Subscription;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.Placement;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.engine.Engine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The queue's subscriptions to topics, proven by asking SNS for each. */
record SubscriptionsStep(Placement place, List<Subscriptions.Source> topics)
    implements AwsStackStep {

  @Override
  public Stack stack() {
    return new Stack(
        place.account().provider(), topics.stream().map(this::subscription).toList(), Map.of());
  }

  /** Imports a subscription that an adopted queue already has, with its other settings. */
  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    var state = state(context);
    return new Stack(
        place.account().provider(),
        topics.stream()
            .map(
                topic -> {
                  var resource = subscription(topic);
                  return goal == Planner.Goal.PRESENT
                          && place.history().keepsAsFound()
                          && !topic.use().crossesAccounts()
                          && !state.apply(resource.address()).isObject()
                      ? existing(topic).map(resource::settingFoundBy).orElse(resource)
                      : resource;
                })
            .toList(),
        Map.of());
  }

  private Optional<Resource.Setting> existing(Subscriptions.Source topic) {
    var sns = place.aws().sns(place.connection().in(topic.region()));
    return AwsErrors.unlessAbsent(
        "listing the subscriptions to " + topic.use().owner(),
        () ->
            sns
                .listSubscriptionsByTopicPaginator(it -> it.topicArn(topic.arn()))
                .subscriptions()
                .stream()
                .filter(it -> it.endpoint().equals(place.arn("sqs", place.name())))
                .filter(it -> it.subscriptionArn().startsWith("arn:"))
                .map(
                    it ->
                        new Resource.Setting(
                            it.subscriptionArn() + "@" + topic.region(), () -> true))
                .findFirst());
  }

  private static Function<String, JsonNode> state(StepContext context) {
    return context.stored(STATE).map(Engine::attributesIn).orElse(_ -> MissingNode.getInstance());
  }

  /** A topic that has been made again has lost its subscriptions, so that needs a plan too. */
  @Override
  public String fingerprint() {
    return Json.digest(
        List.of(
            AwsStackStep.super.fingerprint(),
            topics.stream().map(it -> it.use().outputs().text("incarnation").orElse("")).toList()));
  }

  private Resource subscription(Subscriptions.Source topic) {
    var written = topic.written();
    var filter = written.filter();
    var scope =
        written.filterOn() == Subscription.FilterScope.Body ? "MessageBody" : "MessageAttributes";
    var resource =
        new Resource(
            "aws_sns_topic_subscription",
            "to_" + Json.digest(topic.arn()).substring(0, 12),
            Block.of("region", topic.region())
                .and("topic_arn", topic.arn())
                .and("protocol", "sqs")
                .and("endpoint", place.arn("sqs", place.name()))
                .and("raw_message_delivery", Boolean.TRUE.equals(written.raw()))
                .and("filter_policy", filter == null ? null : Json.write(Outputs.of(filter)))
                .and("filter_policy_scope", filter == null ? null : scope));
    return place.keepingUnset(
        resource,
        """
        confirmation_timeout_in_minutes delivery_policy endpoint_auto_confirms redrive_policy
        replay_policy
        """);
  }

  @Override
  public Plan plan(StepContext context) {
    var plan = AwsStackStep.super.plan(context);
    return topics.stream().anyMatch(it -> it.use().crossesAccounts())
        ? plan.failingAs(SubscriptionsStep::whileTheGrantSpreads)
        : plan;
  }

  /** SNS may refuse another account for a while after the topic's policy has allowed it. */
  private static Failure whileTheGrantSpreads(Failure failure) {
    return failure.reason() == Reason.CloudRefused
            && failure.message().contains("AuthorizationError")
        ? Failure.notYetVisible(failure.message())
        : failure;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var state = state(context);
    return topics.stream()
        .filter(
            it -> !isConfirmed(it, state.apply(subscription(it).address()).path("arn").asText()))
        .findFirst()
        .map(
            it ->
                context
                    .backoff()
                    .waitUntilDeadline(
                        "SNS does not show the subscription to " + it.use().owner() + " yet"))
        .orElse(new Progress.Done(Outputs.NONE));
  }

  private boolean isConfirmed(Subscriptions.Source topic, String subscriptionArn) {
    return AwsErrors.unlessAbsent(
            "reading the subscription to " + topic.use().owner(),
            () ->
                Optional.of(
                    place
                        .aws()
                        .sns(place.connection().in(topic.region()))
                        .getSubscriptionAttributes(it -> it.subscriptionArn(subscriptionArn))
                        .attributes()))
        .filter(it -> !"true".equals(it.get("PendingConfirmation")))
        .isPresent();
  }
}
