package dev.chandler.aws.topic;

import dev.chandler.api.ReportableSpec;
import dev.chandler.api.TopicSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsRules;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.NotEmpty;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.aws.links.MainStep;
import dev.chandler.core.Action;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import software.amazon.awssdk.services.sns.model.Subscription;
import software.amazon.awssdk.services.sns.model.Tag;

/**
 * The topic and its policy, proven by asking SNS for the topic.
 *
 * @param hasPolicy false for an adopted topic that has never needed a statement
 * @param subscribers the ARNs of the queues that Chandler has subscribed
 */
record TopicStep(
    TopicSpec spec,
    Placement place,
    List<Statement> statements,
    TakenStatements taken,
    boolean hasPolicy,
    Set<String> subscribers)
    implements MainStep {
  private static final String ADDRESS = "aws_sns_topic.this";
  private static final String INCARNATION = "incarnation";

  private String arn() {
    return place.arn("sns", place.name());
  }

  @Override
  public Stack stack() {
    var arguments =
        place
            .tagged()
            .and("name", place.name())
            .and("fifo_topic", spec.fifo())
            .and("content_based_deduplication", spec.contentBasedDeduplication())
            .and(
                "kms_master_key_id",
                spec.kmsKeyArn() != null || place.keeps("kmsKeyArn")
                    ? spec.kmsKeyArn()
                    : "alias/aws/sns");
    var defaults = Block.of("signature_version", 1).and("tracing_config", "PassThrough");
    var topic =
        place
            .keepingUnset(
                new Resource(
                    "aws_sns_topic",
                    "this",
                    TopicKind.OVERRIDES.addTo(arguments, spec, place, defaults.values())),
                TopicKind.KEPT_IF_ADOPTED)
            .holding(_ -> requireNoOtherSubscriber())
            .foundBy(lookup());
    return new Stack(place.account().provider(), List.of(topic), Map.of())
        .plus(Optional.of(policy(topic)).filter(_ -> hasPolicy));
  }

  /** The policy takes the place of SNS's default one, which names everyone in the account. */
  private Resource policy(Resource topic) {
    var isAdopted = place.history().keepsAsFound();
    var first =
        isAdopted
            ? Stream.of(Statement.placeholder("sns:GetTopicAttributes", arn(), place.account()))
                .filter(_ -> statements.isEmpty())
            : Stream.of(Statement.denyingPlainHttp(List.of("sns:Publish"), List.of(arn())));
    var document = Statement.document(Stream.concat(first, statements.stream()).toList());
    return new Resource(
            "aws_sns_topic_policy",
            "this",
            Block.of("region", place.region())
                .and("arn", topic.attribute("id"))
                .and("policy", KeptStatements.marked(document, isAdopted)))
        .settingFoundBy(new Resource.Setting(arn() + "@" + place.region(), () -> true, isAdopted));
  }

  @Override
  public CloudRules rules() {
    return new AwsRules(place.gateways(), stack(), false, List.of()).fitting(taken::refit);
  }

  private NamedLookup lookup() {
    return new NamedLookup(
        place,
        place.name(),
        "name",
        aws ->
            NamedLookup.Seen.of(
                arn(),
                aws.sns(place.connection()).listTagsForResource(it -> it.resourceArn(arn())).tags(),
                Tag::key,
                Tag::value));
  }

  /** Deleting a topic deletes its subscriptions, and Chandler can make only its own again. */
  private void requireNoOtherSubscriber() {
    var other =
        subscriptions(place).stream()
            .filter(it -> !subscribers.contains(it.endpoint()))
            .findFirst();
    if (other.isPresent() && !Boolean.TRUE.equals(spec.forceDestroy())) {
      throw NotEmpty.of(
          "Topic "
              + place.name()
              + " has a subscription over "
              + other.get().protocol()
              + " that Chandler did not make");
    }
  }

  static List<Subscription> subscriptions(Placement topic) {
    return AwsErrors.unlessAbsent(
            "listing the subscriptions of topic " + topic.name(),
            () ->
                Optional.of(
                    topic
                        .aws()
                        .sns(topic.connection())
                        .listSubscriptionsByTopicPaginator(
                            it -> it.topicArn(topic.arn("sns", topic.name())))
                        .subscriptions()
                        .stream()
                        .toList()))
        .orElse(List.of());
  }

  @Override
  public Plan plan(StepContext context) {
    return MainStep.super
        .plan(context)
        .precededBy(
            change -> {
              if (change.actions().stream()
                  .anyMatch(
                      it -> it.resource().equals(ADDRESS) && it.verb() != Action.Verb.UPDATE)) {
                context.store(INCARNATION, UUID.randomUUID().toString());
              }
            });
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return (ReportableSpec.reports(spec) ? lookup().isClaimed() : lookup().isOurs())
        ? new Progress.Done(
            new Outputs(Map.of(INCARNATION, context.stored(INCARNATION).orElse(""))))
        : context.backoff().waitUntilDeadline("SNS does not show topic " + place.name() + " yet");
  }
}
