package dev.chandler.aws.topic;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.TopicSpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.aws.links.KeyPermissions;
import dev.chandler.aws.links.Owner;
import dev.chandler.aws.links.PolicyKind;
import dev.chandler.aws.links.PolicyRules;
import dev.chandler.aws.links.Service;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Problem;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An encrypted SNS topic. */
public record TopicKind(AwsGateways gateways)
    implements PolicyKind<TopicSpec>, Exercisable<TopicSpec> {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_sns_topic",
          """
          string: display_name tracing_config fifo_throughput_scope
          integer: signature_version
          """);

  public static final SecretKeys KEYS = SecretKeys.of("aws_region name arn type provider");

  /** The arguments that the provider would otherwise clear on an adopted topic. */
  static final String KEPT_IF_ADOPTED =
      "archive_policy delivery_policy display_name kms_master_key_id "
          + Stream.of("application", "firehose", "http", "lambda", "sqs")
              .map(
                  it ->
                      "%1$s_failure_feedback_role_arn %1$s_success_feedback_role_arn %1$s_success_feedback_sample_rate"
                          .formatted(it))
              .collect(joining(" "));

  static final String FIFO = ".fifo";
  private static final String HAS_POLICY = "hasPolicy";
  private static final int MAX_NAME_LENGTH = 256;
  private static final int MAX_DERIVED_LENGTH = 75;

  @Override
  public List<Reference> references(TopicSpec spec) {
    return Stream.concat(Stream.of(CloudAccount.of(spec)), TeamKey.reference(spec).stream())
        .toList();
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new TopicPermissions(), new KeyPermissions());
  }

  @Override
  public List<BoundaryShare> boundaryShare() {
    return TopicAccess.BOUNDARY;
  }

  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    var topic = outputs.without("incarnation").as(TopicOutputs.class);
    return new TopicAccess(
        topic, entry.level(), !topic.accountId().equals(identity.current().cloudAccount()));
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    return Streams.stream(Iterables.filter(all, TopicAccess.class))
        .flatMap(it -> it.statements().stream())
        .toList();
  }

  @Override
  public List<Problem> problems(TopicSpec spec) {
    var name = Strings.nullToEmpty(spec.name());
    var rules = new SpecRules(spec, OVERRIDES, KEYS);
    PolicyRules.check(rules, spec, Service.SNS);
    return rules
        .refuseIf(
            name.endsWith(FIFO) && !spec.fifo(),
            "spec.name",
            "only a FIFO topic's name ends with " + FIFO)
        .refuseIf(
            fullName(spec, name).length() > MAX_NAME_LENGTH,
            "spec.name",
            "with "
                + FIFO
                + " at its end, is longer than the "
                + MAX_NAME_LENGTH
                + " characters that SNS allows")
        .refuseIf(
            spec.contentBasedDeduplication() && !spec.fifo(),
            "spec.contentBasedDeduplication",
            "needs spec.fifo")
        .refuseIf(
            !Overrides.isUnset(spec, "fifo_throughput_scope") && !spec.fifo(),
            "spec.overrides.fifo_throughput_scope",
            "needs spec.fifo")
        .problems();
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy");
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.WITH_POLICY
        .and(Risk.DESTROYS, "fifo")
        .and(Risk.PERMITS_LOSS, "forceDestroy")
        .and(
            Risk.NONE,
            """
            contentBasedDeduplication overrides.display_name overrides.tracing_config
            overrides.fifo_throughput_scope overrides.signature_version
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of());
  }

  @Override
  public Optional<JsonNode> observe(TopicSpec spec, BlueprintContext context) {
    var place = Placement.of(spec, context, gateways, MAX_DERIVED_LENGTH);
    var name = fullName(spec, place.name());
    return AwsErrors.unlessAbsent(
        "reading topic " + name,
        () -> {
          var found =
              place
                  .aws()
                  .sns(place.connection())
                  .getTopicAttributes(it -> it.topicArn(place.arn("sns", name)))
                  .attributes();
          var key = found.getOrDefault("KmsMasterKeyId", "");
          return Optional.of(
              TakenStatements.observe(
                      JsonNodeFactory.instance.objectNode(),
                      spec,
                      Map.of(TakenStatements.MAIN, found.getOrDefault("Policy", "")))
                  .put(
                      "contentBasedDeduplication",
                      "true".equals(found.get("ContentBasedDeduplication")))
                  .put("kmsKeyArn", key.matches(CloudSpec.KMS_KEY) ? key : null));
        });
  }

  @Override
  public Blueprint blueprint(TopicSpec written, BlueprintContext context) {
    var spec = TeamKey.resolve(written, TopicSpec.class, context);
    var base = Placement.of(spec, context, gateways, MAX_DERIVED_LENGTH);
    var place = base.at(base.region(), fullName(spec, base.name()));
    var save = new TreeMap<>(context.saved());
    save.putAll(base.save());
    // A spec is first checked against its Account, before the topic to adopt has been read.
    var isUnobserved = place.adopted() && context.adoptedWith() == null;
    var topic =
        new TopicOutputs(
            place.name(),
            place.arn("sns", place.name()),
            place.region(),
            place.account().accountId(),
            Stream.ofNullable(spec.kmsKeyArn()).toList(),
            spec.kmsKeyArn() == null && !place.keeps("kmsKeyArn") && !isUnobserved,
            null);
    var subject =
        new Owner.Subject(
            Service.SNS, topic.arn(), List.of(), List.of(), List.of(), topic.hasManagedKey());
    var owner = Owner.of(spec, subject, place, context, save);
    if (!place.history().keepsAsFound() || !owner.policy().statements().isEmpty()) {
      save.put(HAS_POLICY, "");
    }
    var step =
        new TopicStep(
            spec,
            place,
            owner.policy().statements(),
            owner.taken(),
            save.containsKey(HAS_POLICY),
            Set.copyOf(queuesOf(context, _ -> true)));
    var stages = Lists.newArrayList(new Stage("topic", _ -> step));
    var revoked = queuesOf(context, it -> it.mustBeRevoked() && !it.user().isLive());
    if (!revoked.isEmpty()) {
      stages.add(Stage.link("subscribers", new UnsubscribeStep(place, revoked)));
    }
    return new Blueprint(
        save,
        place
            .outputs()
            .plus(Outputs.of(topic))
            .plus(owner.outputs())
            .plus(place.history().noteStaying("overrides.fifo_throughput_scope")),
        owner.around(stages),
        _ -> Optional.of(binding(spec, topic)));
  }

  private static List<String> queuesOf(BlueprintContext context, Predicate<ReceivedRequest> which) {
    return context.requests().stream()
        .filter(which)
        .flatMap(it -> Stream.ofNullable(Terms.of(it).queueArn()))
        .toList();
  }

  private static String fullName(TopicSpec spec, String name) {
    return name.replace(FIFO, "") + (spec.fifo() ? FIFO : "");
  }

  private static Binding binding(TopicSpec spec, TopicOutputs topic) {
    return KEYS.bind(
        spec,
        new LinkedHashMap<>(
            Map.of(
                "aws_region", topic.region(),
                "name", topic.name(),
                "arn", topic.arn(),
                "type", "sns",
                "provider", "aws")));
  }

  @Override
  public Exercise exercise() {
    return new TopicExercise();
  }
}
