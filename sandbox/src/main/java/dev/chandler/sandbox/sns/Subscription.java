package dev.chandler.sandbox.sns;

import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Request;
import java.util.Map;
import java.util.TreeMap;

/**
 * A subscription, with the attributes that can be set.
 *
 * @param principal the user or role that made it, whose account owns it
 * @param pending whether it waits for the endpoint's owner to confirm it
 */
record Subscription(
    String arn,
    String principal,
    String protocol,
    String endpoint,
    boolean pending,
    Map<String, String> attributes) {
  static final String RAW = "RawMessageDelivery";
  static final String FILTER = "FilterPolicy";
  static final String SCOPE = "FilterPolicyScope";
  static final String REDRIVE = "RedrivePolicy";

  TopicArn topic() {
    return TopicArn.parse(arn);
  }

  String owner() {
    return Caller.accountOf(principal);
  }

  /** Returns an attribute, which is empty if it is not set. */
  String attribute(String name) {
    return attributes.getOrDefault(name, "");
  }

  FilterPolicy filter() {
    return new FilterPolicy(
        Request.objectIn(attribute(FILTER)), attribute(SCOPE).equals("MessageBody"));
  }

  Subscription with(Map<String, String> others) {
    return new Subscription(arn, principal, protocol, endpoint, pending, others);
  }

  /** Returns its entry in a listing, which hides its ARN until it is confirmed. */
  Map<String, String> listed() {
    return Map.of(
        "SubscriptionArn",
        pending ? "PendingConfirmation" : arn,
        "TopicArn",
        topic().text(),
        "Owner",
        owner(),
        "Protocol",
        protocol,
        "Endpoint",
        endpoint);
  }

  /** Returns all of its attributes. A filter's scope is shown only along with a filter. */
  Map<String, String> described() {
    var all = new TreeMap<>(attributes);
    all.putAll(listed());
    all.put("SubscriptionArn", arn);
    all.put("SubscriptionPrincipal", principal);
    all.put("PendingConfirmation", Boolean.toString(pending));
    all.put("ConfirmationWasAuthenticated", Boolean.toString(!pending));
    if (!all.containsKey(FILTER)) {
      all.remove(SCOPE);
    }
    return all;
  }
}
