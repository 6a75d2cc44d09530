package dev.chandler.aws.queue;

import dev.chandler.api.QueueSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsRules;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Partitions;
import dev.chandler.aws.Placement;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.aws.links.MainStep;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * The queue, its policy and its own dead-letter queue, proven by asking SQS for the queues.
 *
 * @param statements null if the queue has never needed a policy
 * @param hadDeadLetters whether it was last proven with a dead-letter queue of its own
 */
record QueueStep(
    QueueSpec spec,
    Placement place,
    @Nullable Placement ownDeadLetters,
    @Nullable String deadLetterArn,
    @Nullable List<Statement> statements,
    TakenStatements taken,
    boolean hadDeadLetters)
    implements MainStep {
  private static final String TYPE = "aws_sqs_queue";
  private static final String DEAD_LETTERS = "dead_letters";
  private static final long LONGEST_RETENTION = Duration.ofDays(14).toSeconds();

  @Override
  public Stack stack() {
    var others =
        Stream.ofNullable(ownDeadLetters)
            .map(
                it ->
                    queue(
                        DEAD_LETTERS,
                        it,
                        common(it).and("message_retention_seconds", LONGEST_RETENTION)))
            .toList();
    var arguments =
        common(place)
            .and("content_based_deduplication", spec.contentBasedDeduplication())
            .and("visibility_timeout_seconds", spec.visibilityTimeoutSeconds())
            .and("message_retention_seconds", spec.retentionSeconds());
    var main =
        place.keepingUnset(
            queue(
                "this",
                place,
                QueueKind.OVERRIDES.addTo(
                    place.keeps("kmsKeyArn")
                        ? arguments.without("sqs_managed_sse_enabled")
                        : arguments,
                    spec,
                    place,
                    defaults())),
            "delay_seconds kms_master_key_id max_message_size receive_wait_time_seconds");
    return new Stack(
            place.account().provider(),
            Stream.concat(Stream.of(main), others.stream()).toList(),
            Map.of(),
            Set.of(TYPE + "." + DEAD_LETTERS))
        .plus(redrive(main).map(it -> it.after(others)))
        .plus(Optional.ofNullable(statements).map(it -> policy(main, it)));
  }

  private Resource policy(Resource queue, List<Statement> wanted) {
    var isAdopted = place.history().keepsAsFound();
    var placeholder =
        Statement.placeholder(
            "sqs:GetQueueAttributes", place.arn("sqs", place.name()), place.account());
    var document = Statement.document(wanted.isEmpty() ? List.of(placeholder) : wanted);
    return new Resource(
            "aws_sqs_queue_policy",
            "this",
            Block.of("region", place.region())
                .and("queue_url", queue.attribute("id"))
                .and("policy", KeptStatements.marked(document, isAdopted)))
        .settingFoundBy(
            new Resource.Setting(canonicalUrl(place) + "@" + place.region(), this::hasPolicyToKeep)
                .comingLater());
  }

  /**
   * Whether the queue has a policy that Chandler's statements can join. If others have allowed
   * something on a queue that Chandler made, replacing that waits for an approval instead.
   */
  private boolean hasPolicyToKeep() {
    var policy = PolicyDocument.of(attributes(place).getOrDefault(QueueAttributeName.POLICY, ""));
    return !policy.isEmpty()
        && (place.history().keepsAsFound()
            || policy
                .only(it -> !PolicyDocument.denies(it) && !KeptStatements.isOwn(it))
                .isEmpty());
  }

  /** A queue's attributes. Empty if there is no such queue. */
  static Map<QueueAttributeName, String> attributes(Placement queue) {
    var sqs = queue.aws().sqs(queue.connection());
    return AwsErrors.unlessAbsent(
            "reading queue " + queue.name(),
            () -> {
              var url = sqs.getQueueUrl(it -> it.queueName(queue.name())).queueUrl();
              return Optional.of(
                  sqs.getQueueAttributes(
                          it -> it.queueUrl(url).attributeNames(QueueAttributeName.ALL))
                      .attributes());
            })
        .orElse(Map.of());
  }

  /** The provider imports a queue only by AWS's own form of URL, whatever the endpoint. */
  private static String canonicalUrl(Placement queue) {
    return String.join(
        "/", Partitions.endpoint("sqs", queue.region()), queue.account().accountId(), queue.name());
  }

  /**
   * AWS's defaults for dropped overrides. SQS accepts each one only on a queue that it applies to.
   */
  private Map<String, Object> defaults() {
    return Block.of("deduplication_scope", spec.fifo() ? "queue" : null)
        .and("fifo_throughput_limit", spec.fifo() ? "perQueue" : null)
        .and("kms_data_key_reuse_period_seconds", spec.kmsKeyArn() == null ? null : 300)
        .values();
  }

  @Override
  public CloudRules rules() {
    return new AwsRules(
            place.gateways(), stack(), Boolean.TRUE.equals(spec.forceDestroy()), List.of())
        .fitting(taken::refit);
  }

  /**
   * The redrive policy is a separate resource, since the provider never removes a queue's inline
   * {@code redrive_policy}.
   */
  private Optional<Resource> redrive(Resource queue) {
    var deadLetter = spec.deadLetter();
    if (deadLetter == null || deadLetterArn == null) {
      return Optional.empty();
    }
    var policy =
        Map.of(
            "deadLetterTargetArn", deadLetterArn, "maxReceiveCount", deadLetter.maxReceiveCount());
    return Optional.of(
        new Resource(
                "aws_sqs_queue_redrive_policy",
                "this",
                Block.of("region", place.region())
                    .and("queue_url", queue.attribute("id"))
                    .and("redrive_policy", Json.write(policy)))
            .settingFoundBy(
                new Resource.Setting(
                    canonicalUrl(place) + "@" + place.region(),
                    () -> attributes(place).containsKey(QueueAttributeName.REDRIVE_POLICY))));
  }

  private Block common(Placement queue) {
    return queue
        .tagged()
        .and("name", queue.name())
        .and("fifo_queue", spec.fifo())
        .and("kms_master_key_id", spec.kmsKeyArn())
        .and("sqs_managed_sse_enabled", spec.kmsKeyArn() == null ? true : null);
  }

  private static Resource queue(String label, Placement queue, Block arguments) {
    return new Resource(TYPE, label, arguments).holding(_ -> {}).foundBy(lookup(queue));
  }

  private static NamedLookup lookup(Placement queue) {
    return new NamedLookup(
        queue,
        queue.name(),
        "name",
        aws -> {
          var sqs = aws.sqs(queue.connection());
          var url = sqs.getQueueUrl(request -> request.queueName(queue.name())).queueUrl();
          return Optional.of(
              new NamedLookup.Seen(
                  canonicalUrl(queue), sqs.listQueueTags(request -> request.queueUrl(url)).tags()));
        });
  }

  /** Under Report, a dead-letter queue that only the spec has is left out of the outputs. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    if (!exists(place)) {
      return waitFor(place, context);
    }
    if (ownDeadLetters == null) {
      return new Progress.Done(Outputs.NONE);
    }
    var reports = ReportableSpec.reports(spec);
    // An object that manages its queue gets no other tool's queue without an approval.
    var isThere =
        (hadDeadLetters || context.isNew())
            ? exists(ownDeadLetters)
            : lookup(ownDeadLetters).isOurs();
    if (!isThere && (hadDeadLetters || !reports)) {
      return waitFor(ownDeadLetters, context);
    }
    var arn = isThere ? ownDeadLetters.arn("sqs", ownDeadLetters.name()) : "";
    return new Progress.Done(
        reports ? Outputs.of(Map.of(QueueOutputs.DEAD_LETTER_ARN, arn)) : Outputs.NONE);
  }

  private boolean exists(Placement queue) {
    return ReportableSpec.reports(spec) ? lookup(queue).isClaimed() : lookup(queue).isOurs();
  }

  private static Progress waitFor(Placement queue, StepContext context) {
    return context.backoff().waitUntilDeadline("SQS does not show queue " + queue.name() + " yet");
  }
}
