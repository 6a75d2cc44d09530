package dev.chandler.sandbox.sns;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Requirement;
import java.util.List;
import java.util.Map;

/** The permissions that a call to SNS needs. IAM evaluates a subscription as its topic. */
record TopicAccess(Topics topics, Subscriptions subscriptions) {
  List<Requirement> requirements(Call call, JsonNode input) {
    var resource = call.operation().resource();
    var own = Requirement.of(call, resource);
    return switch (call.operation().action()) {
      case "ListTopics", "ListSubscriptions" -> List.of(own);
      case "CreateTopic" ->
          input.path("Tags").isEmpty()
              ? List.of(own)
              : List.of(own, Requirement.of(call, "sns:TagResource", resource));
      case "GetSubscriptionAttributes", "SetSubscriptionAttributes", "Unsubscribe" ->
          List.of(onSubscription(call, own, input.path("SubscriptionArn").asText()));
      case "Subscribe" ->
          List.of(
              onTopic(own)
                  .given(
                      Map.of(
                          "sns:protocol", input.path("Protocol").asText(),
                          "sns:endpoint", input.path("Endpoint").asText())));
      default -> List.of(resource.equals("*") ? own : onTopic(own));
    };
  }

  /** Adds the topic's policy. Whoever may ask about a missing topic is told that it is missing. */
  private Requirement onTopic(Requirement own) {
    return topics
        .find(TopicArn.parse(own.resource()))
        .map(it -> own.ownedBy(it.arn().account(), it.attribute("Policy")))
        .orElse(own);
  }

  /** A subscription is its owner's alone, except that the topic's owner may remove it. */
  private Requirement onSubscription(Call call, Requirement own, String arn) {
    var evicting =
        call.operation().action().equals("Unsubscribe")
            && TopicArn.parse(arn).account().equals(call.account());
    return evicting
        ? own
        : subscriptions.find(arn).map(it -> own.ownedBy(it.owner(), "")).orElse(own);
  }
}
