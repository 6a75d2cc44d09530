package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KafkaClusterSpec;
import dev.chandler.api.KafkaClusterSpec.Authentication;
import dev.chandler.api.KafkaClusterSpec.Transport;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.NetworkPermissions;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.Statement;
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
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An MSK cluster. With SCRAM, it has a user of Chandler's own, the {@link Administrator}. */
public record KafkaClusterKind(AwsGateways gateways)
    implements AwsKind<KafkaClusterSpec>,
        Movable<KafkaClusterSpec>,
        HostsOthers,
        Exercisable<KafkaClusterSpec>,
        HasPassword<KafkaClusterSpec>,
        AccessTarget {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_msk_cluster",
          """
      string: enhanced_monitoring storage_mode timeouts.create timeouts.update timeouts.delete
      boolean: open_monitoring.prometheus.jmx_exporter.enabled_in_broker
      boolean: open_monitoring.prometheus.node_exporter.enabled_in_broker
      boolean: encryption_info.encryption_in_transit.in_cluster
      boolean: broker_node_group_info.storage_info.ebs_storage_info.provisioned_throughput.enabled
      integer: broker_node_group_info.storage_info.ebs_storage_info.provisioned_throughput.volume_throughput
      """);

  /** The Secret's keys. The first six come from qontract-reconcile. */
  public static final SecretKeys KEYS =
      SecretKeys.of(
          """
      bootstrap_brokers bootstrap_brokers_tls bootstrap_brokers_sasl_iam bootstrap_brokers_sasl_scram
      zookeeper_connect_string zookeeper_connect_string_tls
      type provider bootstrap-servers security.protocol arn aws_region ca.crt
      """);

  /** The configuration of a spec that has no properties: a single one, at MSK's default. */
  public static final Map<String, String> NO_PROPERTIES =
      Map.of("auto.create.topics.enable", "false");

  private static final Set<Integer> RETENTION_DAYS =
      ImmutableSet.of(
          0, 1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557,
          2922, 3288, 3653);

  /** Leaves room for the Kafka version in the name of the cluster's configuration. */
  private static final int MAX_NAME_LENGTH = 48;

  @Override
  public List<Reference> references(KafkaClusterSpec spec) {
    return Stream.concat(Stream.of(CloudAccount.of(spec)), TeamKey.reference(spec).stream())
        .toList();
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new NetworkPermissions(), new KafkaPermissions());
  }

  @Override
  public List<BoundaryShare> boundaryShare() {
    return KafkaAccess.BOUNDARY;
  }

  @Override
  public Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity) {
    var cluster = outputs.as(ClusterOutputs.class);
    if (!cluster.iam()) {
      throw Failure.invalid(
          "spec.access",
          "KafkaCluster " + entry.kafkaCluster() + " does not take IAM",
          "Add IAM to its spec.authentication, or use a KafkaUser.");
    }
    return new KafkaAccess(
        cluster.arn(), cluster.region(), Strings.nullToEmpty(entry.prefix()), entry.level());
  }

  @Override
  public List<Statement> statements(List<Access> all) {
    return Streams.stream(Iterables.filter(all, KafkaAccess.class))
        .flatMap(it -> it.statements().stream())
        .toList();
  }

  @Override
  public List<Problem> problems(KafkaClusterSpec spec) {
    var open = spec.authentication().contains(Authentication.None);
    var rules = new SpecRules(spec, OVERRIDES, KEYS);
    spec.serverProperties()
        .forEach(
            (name, value) ->
                rules.refuseIf(
                    !name.matches("[a-z0-9._-]+") || !value.matches("[^\\r\\n]*+(?<!\\\\)"),
                    "spec.serverProperties." + name,
                    "must be one line, with a name of lower-case letters, digits and ._-"));
    return rules
        .refuseIf(
            spec.transport() == Transport.PLAINTEXT
                && (uses(spec, Authentication.IAM) || uses(spec, Authentication.SCRAM)),
            "spec.authentication",
            "IAM and SCRAM need TLS")
        .refuseIf(
            spec.transport() != Transport.TLS && !open,
            "spec.transport",
            "plaintext has no authentication, so spec.authentication must list None")
        .refuseIf(
            Strings.nullToEmpty(spec.version()).endsWith(ClusterChoices.KRAFT)
                && !ClusterChoices.offersKraft(spec),
            "spec.instanceType",
            "MSK does not offer it with KRaft; choose another type, or a version without .kraft")
        .refuseIf(
            !RETENTION_DAYS.contains(spec.logRetentionDays()),
            "spec.logRetentionDays",
            "must be one of " + Joiner.on(", ").join(RETENTION_DAYS))
        .refuseIf(
            spec.brokers() != null && spec.brokers() % 2 != 0 && spec.brokers() % 3 != 0,
            "spec.brokers",
            "must be a multiple of the number of subnets, which is 2 or 3")
        .refuseIf(
            spec.rotateEvery() != null && !uses(spec, Authentication.SCRAM),
            "spec.rotateEvery",
            "without SCRAM there is no password to rotate")
        .problems();
  }

  static boolean uses(KafkaClusterSpec spec, Authentication method) {
    return spec.authentication().contains(method);
  }

  @Override
  public Optional<PasswordRules> passwordRules(KafkaClusterSpec spec) {
    return Optional.of(
            new PasswordRules(ScramSecret.PASSWORD, null, null, null, spec.rotationPeriod(), null))
        .filter(_ -> uses(spec, Authentication.SCRAM));
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy");
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.REPORTABLE
        .and(Risk.KEEPS_LESS, "serverProperties logRetentionDays")
        .and(Risk.DESTROYS, "logs authentication kmsKey kmsKeyArn overrides.encryption_info")
        .and(Risk.PERMITS_LOSS, "forceDestroy")
        .and(
            Risk.NONE,
            """
            version brokers instanceType storageGiB transport enforceAcls sharedWith rotateEvery
            overrides.enhanced_monitoring overrides.storage_mode overrides.timeouts overrides.open_monitoring
            overrides.broker_node_group_info
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of());
  }

  @Override
  public Sizing<KafkaClusterSpec> sizing() {
    return new ClusterSizing();
  }

  @Override
  public Optional<JsonNode> observe(KafkaClusterSpec spec, BlueprintContext context) {
    return new ClusterLookups(Placement.of(spec, context, gateways, MAX_NAME_LENGTH))
        .asSpec(!spec.serverProperties().isEmpty());
  }

  @Override
  public Blueprint blueprint(KafkaClusterSpec spec, BlueprintContext context) {
    return TeamKey.forServer(spec, KafkaClusterSpec.class, context, it -> withKey(it, context));
  }

  private Blueprint withKey(KafkaClusterSpec spec, BlueprintContext context) {
    var place = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    var last = context.proven().text("arn").map(_ -> context.proven().as(ClusterOutputs.class));
    var known =
        new ClusterOutputs(
            place.name(),
            place.region(),
            last.map(ClusterOutputs::arn)
                .orElse(place.arn("kafka", "cluster/" + place.name() + "/not-yet-created")),
            uses(spec, Authentication.IAM),
            uses(spec, Authentication.SCRAM),
            requireNonNullElse(
                spec.enforceAcls(), !place.adopted() && !uses(spec, Authentication.None)),
            last.map(ClusterOutputs::keyArn).orElse(place.arn("kms", "key/not-yet-created")),
            last.map(ClusterOutputs::addresses).orElse(Map.of()),
            place.authorities().kafka());
    var administrator = new Administrator(place, context);
    var stack =
        new ClusterStack(
            spec,
            place,
            known.scram() && administrator.isWanted() ? context.password() : null,
            ClusterChoices.of(spec, place, context.proven()));
    // A cluster that exists may use other subnets, so its step checks this after reading it.
    if (context.saved().isEmpty()) {
      stack.checkBrokers();
    }
    var step = new ClusterStep(stack, known);
    return new Blueprint(
        administrator.save(),
        place
            .outputs()
            .plus(Outputs.of(known))
            .plus(administrator.outputs())
            .plus(place.history().noteStaying("kmsKeyArn overrides.storage_mode")),
        List.of(new Stage("cluster", _ -> step)),
        outputs -> Optional.of(binding(spec, outputs.as(ClusterOutputs.class))));
  }

  private static Binding binding(KafkaClusterSpec spec, ClusterOutputs cluster) {
    var best =
        Stream.of(ClusterOutputs.IAM, ClusterOutputs.SCRAM, ClusterOutputs.TLS)
            .filter(it -> !cluster.address(it).isEmpty())
            .findFirst()
            .orElse(ClusterOutputs.PLAINTEXT);
    var protocol =
        switch (best) {
          case ClusterOutputs.PLAINTEXT -> "PLAINTEXT";
          case ClusterOutputs.TLS -> "SSL";
          default -> "SASL_SSL";
        };
    var files = new LinkedHashMap<String, @Nullable String>(cluster.addresses());
    files.putAll(
        Map.of(
            "type",
            "kafka",
            "provider",
            "aws",
            "bootstrap-servers",
            cluster.address(best),
            "security.protocol",
            protocol,
            "arn",
            cluster.arn(),
            "aws_region",
            cluster.region()));
    files.put(SecretKeys.AUTHORITY, cluster.authority());
    return KEYS.bind(spec, files);
  }

  @Override
  public Exercise exercise() {
    return new ClusterExercise();
  }
}
