package dev.chandler.aws.queue;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Sharing.Extent;
import dev.chandler.api.Subscription;
import dev.chandler.aws.Partitions;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Principal;
import dev.chandler.aws.Statement;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.aws.links.Terms;
import dev.chandler.aws.topic.TopicOutputs;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Request;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Queue's subscriptions with their sources looked up, and all that follows from them.
 *
 * @param uses one for each entry of the spec, including those that cannot be among the sources
 */
record Subscriptions(Placement queue, List<Source> sources, List<SharedUse> uses) {

  /** The regions that every account has. SNS has a principal of its own in each of the others. */
  private static final String DEFAULT_REGIONS =
      "us-(east|west)-[12]|ca-central-1|eu-(central-1|west-[123]|north-1)|ap-(south-1|northeast-[123]|southeast-[12])|sa-east-1";

  /** A subscription that its source permits. */
  record Source(Subscription written, SharedUse use) {
    boolean isTopic() {
      return written.topic() != null;
    }

    String arn() {
      return use.outputs().text("arn").orElseThrow();
    }

    String region() {
      return use.outputs().text("region").orElseThrow();
    }

    String accountId() {
      return use.outputs().text("accountId").orElseThrow();
    }
  }

  static String field(int index) {
    return Problem.item("spec.subscriptions", index);
  }

  static Reference reference(Subscription written) {
    return written.topic() != null
        ? new Reference("Topic", written.topic())
        : new Reference("Bucket", requireNonNull(written.bucket()));
  }

  /**
   * Looks up the sources.
   *
   * @throws Failure if the spec names one source in two ways
   */
  static Subscriptions of(QueueSpec spec, Placement queue, BlueprintContext context) {
    var all = new ArrayList<Source>();
    for (var written : spec.subscriptions()) {
      var wanted = new Extent(IdentitySpec.Level.Read, Strings.nullToEmpty(written.prefix()));
      var use = SharedUse.of(field(all.size()), reference(written), wanted, context);
      all.add(
          new Source(
              written, use.needing(spec.fifo().toString(), it -> unfitness(it, spec, queue))));
    }
    var usable =
        all.stream()
            .filter(it -> it.use().isWhollyPermitted() && it.use().unfit().isEmpty())
            .toList();
    usable.forEach(it -> requireOneName(it, usable));
    return new Subscriptions(queue, usable, Lists.transform(all, Source::use));
  }

  private static Optional<String> unfitness(SharedUse use, QueueSpec spec, Placement queue) {
    if (use.owner().kind().equals("Topic")) {
      return Optional.of("is not FIFO, so SNS cannot deliver it to a FIFO queue")
          .filter(_ -> spec.fifo() && !use.outputs().as(TopicOutputs.class).hasOrder());
    }
    return use.outputs()
        .text("region")
        .filter(it -> !it.equals(queue.region()))
        .map(it -> "is in " + it + ", and S3 sends events only to a queue in the same region");
  }

  private static void requireOneName(Source source, List<Source> all) {
    var use = source.use();
    if (all.stream()
        .anyMatch(it -> it.arn().equals(source.arn()) && !it.use().owner().equals(use.owner()))) {
      throw Failure.invalid(
          use.field(), use.owner() + " is also listed under another name", "Write it in one way.");
    }
  }

  private String queueArn() {
    return queue.arn("sqs", queue.name());
  }

  /** What lets the sources send to the queue. */
  List<Statement> statements() {
    return allowing(List.of("sqs:SendMessage"), queueArn());
  }

  /** What lets the sources encrypt their messages with the queue's key. */
  List<Statement> keyStatements() {
    return allowing(List.of("kms:Decrypt", "kms:GenerateDataKey"), "*");
  }

  /** Sources share statements, as a queue's policy may have only twenty. */
  private List<Statement> allowing(List<String> actions, String resource) {
    return Multimaps.index(sources, it -> Map.entry(senders(it), it.accountId()))
        .asMap()
        .entrySet()
        .stream()
        .map(
            group ->
                Statement.allow(actions, List.of(resource))
                    .toServices(
                        group.getKey().getKey(),
                        group.getKey().getValue(),
                        group.getValue().stream().map(Source::arn).distinct().sorted().toList()))
        .sorted(Comparator.comparing(Json::write))
        .toList();
  }

  private List<String> senders(Source source) {
    if (!source.isTopic()) {
      return List.of("s3.amazonaws.com");
    }
    var regional =
        Stream.of(source.region(), queue.region())
            .filter(it -> !source.region().equals(queue.region()))
            .filter(it -> Partitions.idOf(it).equals("aws") && !it.matches(DEFAULT_REGIONS))
            .map(it -> "sns." + it + ".amazonaws.com");
    return Stream.concat(Stream.of("sns.amazonaws.com"), regional).toList();
  }

  /** One request for each topic, and one for all the events of each bucket and prefix. */
  List<Request> requests() {
    return Multimaps.index(sources, it -> it.use().owner()).asMap().values().stream()
        .map(List::copyOf)
        .map(it -> it.getFirst().isTopic() ? ofTopic(it.getFirst()) : ofBucket(it))
        .toList();
  }

  /** Within one account, the permissions of the Account's role are enough to subscribe. */
  Request ofTopic(Source source) {
    var use = source.use();
    var account = queue.account();
    var subscribing =
        Statement.allow(List.of("sns:Subscribe"), List.of(source.arn()))
            .to("AWS", List.of(Principal.rootOf(account.partition(), account.accountId())))
            .and("StringEquals", "sns:Protocol", List.of("sqs"))
            .and("StringEquals", "sns:Endpoint", List.of(queueArn()));
    return Request.of(
        use.user(),
        use.owner(),
        "let the queue subscribe",
        use.crossesAccounts() ? Request.Bond.AWAITED : Request.Bond.TOLD,
        new Terms(
            use.wanted(),
            use.crossesAccounts() ? List.of(subscribing) : List.of(),
            List.of(),
            List.of(),
            List.of(),
            queueArn()));
  }

  private Request ofBucket(List<Source> entries) {
    var use = entries.getFirst().use();
    var prefix =
        entries.stream()
            .map(it -> it.use().wanted().prefix())
            .reduce(Strings::commonPrefix)
            .orElseThrow();
    var notifications =
        entries.stream()
            .map(it -> Notification.of(it.use().field(), it.written(), queueArn()))
            .toList();
    return Request.of(
        use.user(),
        use.owner(),
        "send its events to the queue",
        Request.Bond.AWAITED,
        new Terms(
            new Extent(IdentitySpec.Level.Read, prefix),
            List.of(),
            List.of(),
            List.of(),
            notifications,
            null));
  }
}
