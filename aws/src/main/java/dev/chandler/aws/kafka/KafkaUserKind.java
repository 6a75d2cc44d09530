package dev.chandler.aws.kafka;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Lists;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.api.PasswordSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A SCRAM user. Its stages choose which of its two logins has the password, and then create the
 * cluster's default-deny ACLs, the logins' secrets, and the logins' ACLs.
 */
public record KafkaUserKind(AwsGateways gateways)
    implements AwsKind<KafkaUserSpec>,
        Movable<KafkaUserSpec>,
        Exercisable<KafkaUserSpec>,
        HasPassword<KafkaUserSpec>,
        GrantsAccess<KafkaUserSpec> {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_secretsmanager_secret",
          """
      string: description
      integer: recovery_window_in_days
      """);

  /** Spring's binding reads the type and the servers. The dotted keys are Kafka's own settings. */
  public static final SecretKeys KEYS =
      SecretKeys.of(
          "type provider bootstrap-servers bootstrap_brokers_sasl_scram security.protocol sasl.mechanism sasl.jaas.config username password ca.crt");

  private static final PasswordRules.Form USERNAME =
      new PasswordRules.Form(
          "(?!(ANONYMOUS|" + ClusterOutputs.ADMIN + ")$)[\\w.@-]{1,128}",
          "up to 128 letters, digits and _.@-, and not ANONYMOUS or " + ClusterOutputs.ADMIN);

  static final String PASSWORD_KEY = "password";

  private static final int MAX_NAME_LENGTH = 64;

  /** Whether a KafkaUser can have this login. */
  public static boolean accepts(String username, String password) {
    return USERNAME.accepts(username) && ScramSecret.PASSWORD.accepts(password);
  }

  @Override
  public List<Reference> references(KafkaUserSpec spec) {
    return List.of(CloudAccount.of(spec), cluster(spec));
  }

  @Override
  public Map<String, Reference> hosts(KafkaUserSpec spec) {
    return Map.of("spec.kafkaCluster", cluster(spec));
  }

  private static Reference cluster(KafkaUserSpec spec) {
    return new Reference("KafkaCluster", spec.kafkaCluster());
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new KafkaPermissions());
  }

  @Override
  public String nameScope(JsonNode spec, String namespace) {
    var cluster = spec.path("kafkaCluster").asText();
    return cluster.contains("/") ? cluster : namespace + "/" + cluster;
  }

  @Override
  public List<Problem> problems(KafkaUserSpec spec) {
    return new SpecRules(spec, OVERRIDES, KEYS)
        .requireEach(
            "spec.groups",
            spec.groups(),
            it -> it.matches(KafkaUserSpec.PREFIX),
            "takes letters, digits and ._-")
        .refuseIf(
            spec.name() != null && !USERNAME.accepts(spec.name()),
            "spec.name",
            "must be " + USERNAME.description())
        .checkRotation(spec, spec.passwordSecret())
        .problems();
  }

  /** Also requires {@code spec.kafkaCluster}, which a Preset's defaults may leave out. */
  @Override
  public List<Problem> problems(String name, KafkaUserSpec spec) {
    return spec.kafkaCluster().isEmpty()
        ? List.of(new Problem("spec.kafkaCluster", "is required"))
        : problems(spec);
  }

  @Override
  public Optional<PasswordRules> passwordRules(KafkaUserSpec spec) {
    return Optional.of(
        new PasswordRules(
            ScramSecret.PASSWORD,
            spec.passwordSecret(),
            USERNAME,
            PASSWORD_KEY,
            spec.rotationPeriod(),
            mayAlternate(spec)
                ? PasswordSpec.duration(requireNonNullElse(spec.rotationGrace(), "5m"))
                : null));
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("overrides");
  }

  @Override
  public Set<String> accessFields() {
    return Set.of("topics", "groups");
  }

  /**
   * A login holds no data, and Chandler keeps its own copy of the password if the secret in AWS is
   * deleted.
   */
  @Override
  public DataRisks risks() {
    return CommonRisks.CLOUD.and(
        Risk.NONE,
        "kafkaCluster topics groups passwordSecret rotateEvery rotationGrace overrides.description overrides.recovery_window_in_days");
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(Map.of());
  }

  /** Reads nothing, since no spec field has a default that would change an adopted secret. */
  @Override
  public Optional<JsonNode> observe(KafkaUserSpec spec, BlueprintContext context) {
    return Optional.of(JsonNodeFactory.instance.objectNode());
  }

  @Override
  public Blueprint blueprint(KafkaUserSpec spec, BlueprintContext context) {
    var seen = context.outputsOf(cluster(spec));
    var cluster = seen.as(ClusterOutputs.class);
    var own = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    var place = own.at(cluster.region(), own.name());
    place.checkSameAccount("spec.kafkaCluster", cluster(spec), seen);
    var password = context.password();
    var isGenerated = spec.name() == null || context.lineage().generated(place.name());
    var user =
        new UserLogins(
            cluster,
            place,
            password,
            isGenerated ? List.of(Slot.values()) : List.of(Slot.FIRST),
            place.addsNothingUnasked(context) && !isGenerated,
            !Administrator.isLackedBy(seen));
    check(spec, cluster);
    if (seen.is(Outputs.BOUND)) {
      throw Failure.invalid(
          "spec.kafkaCluster",
          cluster(spec)
              + " only binds a cluster that another tool manages, and a user would change that cluster",
          "Adopt the cluster with spec.drift: Repair, or use an Identity.");
    }
    var allowed = !seen.is(Outputs.WITHDRAWN);
    var alternates = mayAlternate(spec) && !place.adopted() && password.username() == null;
    Function<Outputs, Logins> logins =
        outputs ->
            Logins.in(outputs).or(() -> Logins.in(context.proven())).orElse(Logins.ONLY_FIRST);
    var stages =
        Lists.newArrayList(
            new Stage("logins", _ -> new LoginChoiceStep(user, alternates, allowed)),
            new Stage("fence", _ -> new DefaultDenyStep(user, allowed && cluster.enforceAcls())),
            new Stage("user", earlier -> new UserStep(spec, user, logins.apply(earlier), allowed)),
            new Stage("acls", earlier -> new AclStep(spec, user, logins.apply(earlier), allowed)));
    var needsAdministrator =
        !user.isAsFound()
            || cluster.enforceAcls()
            || !(spec.topics().isEmpty() && spec.groups().isEmpty());
    if (allowed && needsAdministrator && !user.hasAdministrator()) {
      stages.addFirst(
          new Stage("administrator", _ -> Administrator.requestOf(cluster(spec), context)));
    }
    return new Blueprint(
        place.saveWithAdoption(context),
        place.outputs(),
        stages,
        outputs ->
            Optional.of(binding(spec, cluster, user.login(logins.apply(outputs).current()))));
  }

  /** Others may rely on a user name that a person has chosen, so a rotation never changes one. */
  private static boolean mayAlternate(KafkaUserSpec spec) {
    return spec.passwordSecret() == null && spec.name() == null && !spec.adopts();
  }

  private static void check(KafkaUserSpec spec, ClusterOutputs cluster) {
    if (!cluster.scram()) {
      throw Failure.invalid(
          "spec.kafkaCluster",
          cluster(spec) + " does not take SCRAM",
          "Add SCRAM to its spec.authentication, or use an Identity.");
    }
    if (spec.region() != null && !spec.region().equals(cluster.region())) {
      throw Failure.invalid(
          "spec.region",
          "must be that of its cluster, " + cluster.region(),
          "Declare this object again without it.");
    }
  }

  private static Binding binding(
      KafkaUserSpec spec, ClusterOutputs cluster, ScramSecret.Login login) {
    var brokers = cluster.address(ClusterOutputs.SCRAM);
    var files =
        new LinkedHashMap<String, @Nullable String>(
            Map.of(
                "type",
                "kafka",
                "provider",
                "aws",
                "bootstrap-servers",
                brokers,
                ClusterOutputs.SCRAM,
                brokers,
                "security.protocol",
                "SASL_SSL",
                "sasl.mechanism",
                "SCRAM-SHA-512",
                "sasl.jaas.config",
                login.jaas(),
                "username",
                login.username(),
                PASSWORD_KEY,
                login.password()));
    files.put(SecretKeys.AUTHORITY, cluster.authority());
    return KEYS.bind(spec, files);
  }

  @Override
  public Exercise exercise() {
    return new UserExercise();
  }
}
