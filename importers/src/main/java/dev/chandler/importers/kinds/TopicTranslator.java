package dev.chandler.importers.kinds;

import dev.chandler.aws.links.Service;
import dev.chandler.aws.topic.TopicKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.Map;

/** An {@code aws_sns_topic} and its policy as a Topic. */
final class TopicTranslator implements Translator {

  @Override
  public void draft(Drafts drafts) {
    for (var main : drafts.free("aws_sns_topic")) {
      var topic = drafts.adopt("Topic", main, main.text("name"));
      topic.copy("fifo", "fifo_topic");
      topic.copy("contentBasedDeduplication", "content_based_deduplication");
      new KeyField(topic).set(main.text("kms_master_key_id"));
      if (main.text("kms_master_key_id").isEmpty()) {
        topic.remark(Remark.Kind.TIGHTEN, "is not encrypted. Set spec.kmsKey or spec.kmsKeyArn");
      }
      topic.copyOverrides(TopicKind.OVERRIDES, Map.of("signature_version", 0));
      remarkOnDelivery(topic);
      var policies = drafts.estate().where("aws_sns_topic_policy", "arn", main.arn());
      ResourcePolicy.of(topic, drafts, Service.SNS, policies).carry();
    }
    drafts.free("aws_sns_topic_subscription").stream()
        .filter(it -> drafts.estate().where("aws_sqs_queue", "arn", it.text("endpoint")).isEmpty())
        .forEach(it -> drafts.leave(it, "only the subscription of a queue that moves can move"));
  }

  private static void remarkOnDelivery(Draft topic) {
    var others =
        topic
            .main()
            .attributes()
            .propertyStream()
            .filter(it -> it.getKey().matches("(archive|delivery)_policy|.*_feedback_role_arn"))
            .filter(it -> !it.getValue().asText("").isEmpty())
            .map(Map.Entry::getKey)
            .toList();
    if (!others.isEmpty()) {
      topic.remark(Remark.Kind.OMISSION, String.join(", ", others) + " will stay as it is");
    }
  }

  @Override
  public void link(Draft topic, Drafts drafts) {
    new KeyField(topic).link(drafts);
  }
}
