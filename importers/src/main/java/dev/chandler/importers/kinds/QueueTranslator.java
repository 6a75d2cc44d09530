package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Subscription;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.Service;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** An {@code aws_sqs_queue} as a Queue, with its policy, its redrive and its subscriptions. */
final class QueueTranslator implements Translator {

  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "delay_seconds", 0,
          "receive_wait_time_seconds", 0,
          "max_message_size", 262_144,
          "kms_data_key_reuse_period_seconds", 300,
          "deduplication_scope", "queue",
          "fifo_throughput_limit", "perQueue");

  @Override
  public void draft(Drafts drafts) {
    for (var main : drafts.free("aws_sqs_queue")) {
      if (!isOwnDeadLetters(main)) {
        draft(drafts.adopt("Queue", main, main.text("name")), drafts);
      }
    }
  }

  /** Whether this is the dead-letter queue that Chandler made for a Queue, and is part of that. */
  private static boolean isOwnDeadLetters(Instance queue) {
    return queue.name().equals("dead_letters") && Drafts.ownerOf(queue).isPresent();
  }

  private static void draft(Draft queue, Drafts drafts) {
    var main = queue.main();
    queue.copy("fifo", "fifo_queue");
    queue.copy("contentBasedDeduplication", "content_based_deduplication");
    queue.copy("visibilityTimeoutSeconds", "visibility_timeout_seconds");
    queue.copy("retentionSeconds", "message_retention_seconds");
    new KeyField(queue).set(main.text("kms_master_key_id"));
    if (main.text("kms_master_key_id").isEmpty()
        && !main.get("sqs_managed_sse_enabled").asBoolean(true)) {
      queue.remark(Remark.Kind.TIGHTEN, "is not encrypted. Set spec.kmsKey or spec.kmsKeyArn");
    }
    queue.copyOverrides(QueueKind.OVERRIDES, DEFAULTS, "visibility_timeout_seconds");
    policyOf(queue, drafts).carry();
    satellites(queue, drafts, "redrive_allow_policy")
        .forEach(it -> drafts.leave(it, "a Queue has no field for who may send it dead letters"));
  }

  /** Before version 3.43 of the provider, only the id has the URL. */
  private static List<Instance> satellites(Draft queue, Drafts drafts, String setting) {
    return Stream.of(queue.main().text("id"), queue.main().text("url"))
        .distinct()
        .flatMap(it -> drafts.estate().where("aws_sqs_queue_" + setting, "queue_url", it).stream())
        .toList();
  }

  static ResourcePolicy policyOf(Draft queue, Drafts drafts) {
    return ResourcePolicy.of(queue, drafts, Service.SQS, satellites(queue, drafts, "policy"));
  }

  @Override
  public void link(Draft queue, Drafts drafts) {
    redrive(queue, drafts);
    var policy = policyOf(queue, drafts);
    var links = new ArrayList<Statement>();
    for (var each :
        drafts.estate().where("aws_sns_topic_subscription", "endpoint", queue.main().arn())) {
      subscribe(each, policy, drafts).ifPresent(links::add);
    }
    policy.replaceWith(links);
    new KeyField(queue).link(drafts);
  }

  private static void redrive(Draft queue, Drafts drafts) {
    var holder =
        satellites(queue, drafts, "redrive_policy").stream().findFirst().orElse(queue.main());
    if (holder.text("redrive_policy").isEmpty()) {
      return;
    }
    var policy = holder.json("redrive_policy");
    var arn = policy.path("deadLetterTargetArn").asText();
    var own =
        drafts.estate().where("aws_sqs_queue", "arn", arn).stream()
            .filter(
                it ->
                    isOwnDeadLetters(it) && Drafts.ownerOf(it).equals(Drafts.ownerOf(queue.main())))
            .findFirst();
    var keys = new KeyField(queue).arns(drafts);
    var shared =
        drafts
            .withArn("Queue", arn)
            .filter(it -> new KeyField(it).arns(drafts).containsAll(keys))
            .filter(it -> !redrivesTo(it, queue, drafts));
    if (own.isPresent() || shared.isPresent()) {
      own.ifPresent(queue::take);
      queue.take(holder);
      queue.set(
          "deadLetter",
          new QueueSpec.DeadLetter(
              policy.path("maxReceiveCount").asInt(), shared.map(Draft::name).orElse(null)));
      return;
    }
    var why = "spec.deadLetter needs a queue that moves too, and has the same key";
    drafts.leave(holder, why);
    if (holder.type().equals(queue.main().type())) {
      queue.remark(Remark.Kind.OMISSION, "its redrive policy will stay as it is, since " + why);
    }
  }

  /** Whether a queue is, or sends dead letters to, another. References cannot form a circle. */
  private static boolean redrivesTo(Draft from, Draft to, Drafts drafts) {
    return from.equals(to)
        || drafts
            .named("Queue", from.spec().at("/deadLetter/queue").asText())
            .filter(it -> redrivesTo(it, to, drafts))
            .isPresent();
  }

  /** Adds a subscription if the queue's policy allows it. Returns the statement that it needs. */
  private static Optional<Statement> subscribe(
      Instance found, ResourcePolicy policy, Drafts drafts) {
    var queue = policy.draft();
    var sending =
        policy.forLink(
            "sqs:SendMessage", queue.main().arn(), "sns.amazonaws.com", found.text("topic_arn"));
    var topic =
        drafts
            .withArn("Topic", found.text("topic_arn"))
            .filter(it -> it.account().equals(queue.account()));
    if (topic.isEmpty() || !policy.allows(sending)) {
      drafts.leave(
          found,
          topic.isEmpty()
              ? "its topic does not move to the queue's Account"
              : "the queue's policy would have to change for it");
      return Optional.empty();
    }
    var filter = found.json("filter_policy") instanceof ObjectNode object ? object : null;
    var isOnBody = filter != null && found.text("filter_policy_scope").equals("MessageBody");
    queue.take(found);
    queue.add(
        "subscriptions",
        new Subscription(
            topic.get().name(),
            filter,
            isOnBody ? Subscription.FilterScope.Body : null,
            found.get("raw_message_delivery").asBoolean() ? true : null,
            null,
            List.of(),
            null,
            null));
    if (!found.text("redrive_policy").isEmpty()) {
      queue.remark(Remark.Kind.OMISSION, found, "its redrive policy will stay as it is");
    }
    return Optional.of(sending);
  }
}
