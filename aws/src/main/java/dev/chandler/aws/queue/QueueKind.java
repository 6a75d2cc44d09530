package dev.chandler.aws.queue;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.QueueSpec;
import dev.chandler.api.Sharing;
import dev.chandler.aws.Access;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.KeyHistory;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Partitions;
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
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** An encrypted SQS queue, with a dead-letter queue if its spec asks for one. */
public record QueueKind(AwsGateways gateways)
    implements PolicyKind<QueueSpec>, Exercisable<QueueSpec>, HostsOthers {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_sqs_queue",
          """
      integer: delay_seconds receive_wait_time_seconds max_message_size visibility_timeout_seconds
      integer: kms_data_key_reuse_period_seconds
      string: deduplication_scope fifo_throughput_limit
      """);

  public static final SecretKeys KEYS =
      SecretKeys.of("aws_region url name arn dead_letter_url type provider uri");

  static final String FIFO = ".fifo";

  private static final String DEAD_LETTERS = "-dlq";
  private static final int MAX_NAME_LENGTH = 80;

  /** The saved value that keeps the policy in the stack, once there has been one. */
  private static final String HAS_POLICY = "hasPolicy";

  /** The stage for subscriptions to topics, and the saved value that keeps it. */
  private static final String SUBSCRIPTIONS = "subscriptions";

  @Override
  public List<Reference> references(QueueSpec spec) {
    return Streams.concat(
            Stream.of(CloudAccount.of(spec)),
            sharedDeadLetters(spec).stream(),
            TeamKey.reference(spec).stream(),
            spec.subscriptions().stream()
                .filter(it -> it.topic() != null || it.bucket() != null)
                .map(Subscriptions::reference))
        .distinct()
        .toList();
  }

  private static Optional<Reference> sharedDeadLetters(QueueSpec spec) {
    return Optional.ofNullable(spec.deadLetter())
        .map(QueueSpec.DeadLetter::queue)
        .map(name -> new Reference("Queue", name));
  }

  private static boolean ownsDeadLetters(QueueSpec spec) {
    return spec.deadLetter() != null && spec.deadLetter().queue() == null;
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new QueuePermissions(), new KeyPermissions());
  }

  @Override
  public List<BoundaryShare> boundaryShare() {
    return QueueAccess.BOUNDARY;
  }

  /** The dead-letter queue is not shared, since it has no policy of its own. */
  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    var isOwn =
        outputs.text(Sharing.OUTPUT).isEmpty()
            && outputs.text("accountId").equals(Optional.of(identity.current().cloudAccount()));
    return new QueueAccess(
        (isOwn ? outputs : outputs.without(QueueOutputs.DEAD_LETTER_ARN)).as(QueueOutputs.class),
        entry.level());
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    return Streams.stream(Iterables.filter(all, QueueAccess.class))
        .flatMap(it -> it.statements().stream())
        .toList();
  }

  @Override
  public List<Problem> problems(QueueSpec spec) {
    var name = Strings.nullToEmpty(spec.name());
    var rules = new SpecRules(spec, OVERRIDES, KEYS);
    PolicyRules.check(rules, spec, Service.SQS);
    SubscriptionRules.check(rules, spec);
    return rules
        .refuseIf(
            name.endsWith(FIFO) && !spec.fifo(),
            "spec.name",
            "only a FIFO queue's name ends with " + FIFO)
        .refuseIf(
            fullName(spec, name, ownsDeadLetters(spec) ? DEAD_LETTERS : "").length()
                > MAX_NAME_LENGTH,
            "spec.name",
            "with "
                + FIFO
                + " or "
                + DEAD_LETTERS
                + " at its end, is longer than the "
                + MAX_NAME_LENGTH
                + " characters that SQS allows")
        .refuseIf(
            spec.contentBasedDeduplication() && !spec.fifo(),
            "spec.contentBasedDeduplication",
            "needs spec.fifo")
        .problems();
  }

  @Override
  public List<Problem> problems(String name, QueueSpec spec) {
    var problems = new ArrayList<>(problems(spec));
    sharedDeadLetters(spec)
        .filter(it -> it.name().equals(name))
        .ifPresent(
            _ -> problems.add(new Problem("spec.deadLetter.queue", "names this Queue itself")));
    return problems;
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy");
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.WITH_POLICY
        .and(Risk.KEEPS_LESS, "retentionSeconds")
        .and(Risk.DESTROYS, "fifo deadLetter")
        .and(Risk.PERMITS_LOSS, "forceDestroy")
        .and(
            Risk.NONE,
            """
            contentBasedDeduplication visibilityTimeoutSeconds subscriptions overrides.delay_seconds
            overrides.receive_wait_time_seconds overrides.max_message_size overrides.visibility_timeout_seconds
            overrides.kms_data_key_reuse_period_seconds overrides.deduplication_scope overrides.fifo_throughput_limit
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of("visibilityTimeoutSeconds", "visibility_timeout_seconds"));
  }

  @Override
  public Optional<JsonNode> observe(QueueSpec spec, BlueprintContext context) {
    var place = place(spec, context);
    var found = QueueStep.attributes(place.at(place.region(), fullName(spec, place.name(), "")));
    if (found.isEmpty()) {
      return Optional.empty();
    }
    var key = found.getOrDefault(QueueAttributeName.KMS_MASTER_KEY_ID, "");
    return Optional.of(
        TakenStatements.observe(
                JsonNodeFactory.instance.objectNode(),
                spec,
                Map.of(TakenStatements.MAIN, found.getOrDefault(QueueAttributeName.POLICY, "")))
            .put(
                "contentBasedDeduplication",
                "true".equals(found.get(QueueAttributeName.CONTENT_BASED_DEDUPLICATION)))
            .put(
                "visibilityTimeoutSeconds",
                Ints.tryParse(found.getOrDefault(QueueAttributeName.VISIBILITY_TIMEOUT, "")))
            .put(
                "retentionSeconds",
                Ints.tryParse(found.getOrDefault(QueueAttributeName.MESSAGE_RETENTION_PERIOD, "")))
            .put("kmsKeyArn", key.matches(CloudSpec.KMS_KEY) ? key : null));
  }

  private Placement place(QueueSpec spec, BlueprintContext context) {
    return Placement.of(
        spec, context, gateways, MAX_NAME_LENGTH - DEAD_LETTERS.length() - FIFO.length());
  }

  @Override
  public Blueprint blueprint(QueueSpec written, BlueprintContext context) {
    var spec = TeamKey.resolve(written, QueueSpec.class, context);
    var base = place(spec, context);
    var place = base.at(base.region(), fullName(spec, base.name(), ""));
    var own =
        ownsDeadLetters(spec)
            ? base.at(base.region(), fullName(spec, base.name(), DEAD_LETTERS))
            : null;
    var shared = sharedDeadLetters(spec).map(it -> shared(it, context, place, spec));
    var deadLetters = shared.orElse(own);
    var save = new TreeMap<>(context.saved());
    save.putAll(base.save());
    var keys = KeyHistory.record(save, spec.kmsKeyArn());
    var outputs =
        new QueueOutputs(
            place.name(),
            arn(place),
            url(place),
            place.region(),
            own == null ? null : arn(own),
            keys);
    var subscriptions = Subscriptions.of(spec, place, context);
    var subject =
        new Owner.Subject(
            Service.SQS,
            arn(place),
            subscriptions.statements(),
            subscriptions.keyStatements(),
            subscriptions.uses(),
            false);
    var owner = Owner.of(spec, subject, place, context, save);
    if (!owner.policy().statements().isEmpty()) {
      save.put(HAS_POLICY, "");
    }
    var step =
        new QueueStep(
            spec,
            place,
            own,
            deadLetters == null ? null : arn(deadLetters),
            save.containsKey(HAS_POLICY) ? owner.policy().statements() : null,
            owner.taken(),
            context
                .proven()
                .text(QueueOutputs.DEAD_LETTER_ARN)
                .filter(it -> !it.isEmpty())
                .isPresent());
    var stages = Lists.newArrayList(new Stage("queue", _ -> step));
    stages.addAll(links(subscriptions, context, save));
    return new Blueprint(
        save,
        place.outputs().plus(Outputs.of(outputs)).plus(owner.outputs()),
        owner.around(stages),
        found -> {
          var existing =
              own != null && found.as(QueueOutputs.class).deadLetterArn() == null
                  ? null
                  : deadLetters;
          return Optional.of(binding(spec, outputs, existing == null ? null : url(existing)));
        });
  }

  /** The stages that connect the queue to its sources, once its policy allows them. */
  private static List<Stage> links(
      Subscriptions subscriptions, BlueprintContext context, SortedMap<String, String> save) {
    var stages = new ArrayList<Stage>();
    var asking = RequestStep.of(subscriptions.requests(), context);
    if (!subscriptions.sources().isEmpty()) {
      stages.add(Stage.link("policies", new DeliveryProof(subscriptions)));
      stages.add(Stage.link("sources", asking));
    }
    if (subscriptions.sources().stream().anyMatch(it -> !it.isTopic())) {
      stages.add(Stage.link("events", new EventsProof(subscriptions, asking)));
    }
    var topics =
        subscriptions.sources().stream()
            .filter(it -> it.isTopic() && asking.isGranted(subscriptions.ofTopic(it)))
            .toList();
    if (!topics.isEmpty() || save.containsKey(SUBSCRIPTIONS)) {
      save.put(SUBSCRIPTIONS, "");
      stages.add(Stage.link(SUBSCRIPTIONS, new SubscriptionsStep(subscriptions.queue(), topics)));
    }
    return stages;
  }

  private static Placement shared(
      Reference reference, BlueprintContext context, Placement place, QueueSpec spec) {
    place.checkSameAccount("spec.deadLetter.queue", reference, context.outputsOf(reference));
    var other = context.outputsOf(reference).as(QueueOutputs.class);
    if (!other.region().equals(place.region()) || other.name().endsWith(FIFO) != spec.fifo()) {
      throw Failure.invalid(
          "spec.deadLetter.queue",
          reference + " must be in the same region, and FIFO only if this Queue is",
          "Name another.");
    }
    // A message keeps its KMS key when it moves to the dead-letter queue, and readers of that queue
    // may use only that queue's keys.
    if (spec.kmsKeyArn() != null && !other.kmsKeyArns().contains(spec.kmsKeyArn())) {
      throw Failure.invalid(
          "spec.deadLetter.queue",
          reference
              + " must have the same "
              + (spec.kmsKey() == null ? "kmsKeyArn" : "kmsKey")
              + " as this Queue",
          "Set it there.");
    }
    return place.at(other.region(), other.name());
  }

  private static String fullName(QueueSpec spec, String name, String suffix) {
    return name.replace(FIFO, "") + suffix + (spec.fifo() ? FIFO : "");
  }

  private static String arn(Placement queue) {
    return queue.arn("sqs", queue.name());
  }

  private static String url(Placement queue) {
    var account = queue.account();
    var endpoint =
        requireNonNullElse(account.endpoint(), Partitions.endpoint("sqs", queue.region()));
    return String.join(
        "/", CharMatcher.is('/').trimTrailingFrom(endpoint), account.accountId(), queue.name());
  }

  private static Binding binding(
      QueueSpec spec, QueueOutputs queue, @Nullable String deadLetterUrl) {
    var files =
        new LinkedHashMap<String, @Nullable String>(
            Map.of(
                "aws_region",
                queue.region(),
                "url",
                queue.url(),
                "name",
                queue.name(),
                "arn",
                queue.arn(),
                "type",
                "sqs",
                "provider",
                "aws",
                "uri",
                queue.url()));
    files.put("dead_letter_url", deadLetterUrl);
    return KEYS.bind(spec, files);
  }

  @Override
  public Exercise exercise() {
    return new QueueExercise();
  }
}
