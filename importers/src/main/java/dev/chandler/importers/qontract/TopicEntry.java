package dev.chandler.importers.qontract;

import dev.chandler.aws.topic.TopicKind;
import java.util.List;

/** An {@code sns} entry. The old pipeline gives a topic no tags. */
record TopicEntry(Move move) {

  void declare() {
    var entry = move.entry();
    var fifo = move.values().get("fifo_topic").isTrue();
    var name = move.id() + (fifo ? ".fifo" : "");
    var region = entry.defaultRegion("the old pipeline picks no provider for sns");
    var topic =
        move.declare("aws_sns_topic", move.id(), entry.own().get("identifier"))
            .set("name", name)
            .set("arn", entry.account().arn("sns", region, name))
            .set("fifo_topic", fifo)
            .policy("policy", move.values().get("inline_policy"));
    entry.own().get("tags").omit("the old pipeline never applied these");
    var subscriptions = move.values().get("subscriptions");
    var all = subscriptions.items();
    for (int i = 0; i < all.size(); i++) {
      var protocol = all.get(i).get("protocol").requiredText();
      move.inState(
          "aws_sns_topic_subscription",
          move.id()
              + "_"
              + protocol
              + "_aws_sns_topic_subscription"
              + (all.size() > 1 ? "_" + (i + 1) : ""));
    }
    subscriptions.omit("stay in AWS as they are, since only a Queue can subscribe to a Topic");
    move.secret()
        .writer(move.plan("Topic", move.id(), topic), TopicKind.KEYS)
        .write(List.of("aws_region"))
        .write("endpoint", "https://sns.{{ aws_region }}.amazonaws.com");
  }
}
