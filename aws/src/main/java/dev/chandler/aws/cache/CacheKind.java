package dev.chandler.aws.cache;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.chandler.api.CacheSpec;
import dev.chandler.api.PasswordSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.LoginStep;
import dev.chandler.aws.NetworkPermissions;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.Password;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.PodKeys;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.secret.SecretKeys;
import dev.chandler.manifests.secret.Template;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Cache kind, which creates a Valkey or Redis replication group and then sets its token. */
public record CacheKind(AwsGateways gateways)
    implements AwsKind<CacheSpec>,
        Movable<CacheSpec>,
        Exercisable<CacheSpec>,
        HasPassword<CacheSpec>,
        HasPodKeys<CacheSpec> {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_elasticache_replication_group",
          """
      string: description node_type maintenance_window snapshot_window notification_topic_arn
      string: transit_encryption_mode network_type ip_discovery preferred_cache_cluster_azs[]
      string: log_delivery_configuration[].destination log_delivery_configuration[].destination_type
      string: log_delivery_configuration[].log_format log_delivery_configuration[].log_type
      string: timeouts.create timeouts.update timeouts.delete
      integer: port snapshot_retention_limit
      boolean: auto_minor_version_upgrade automatic_failover_enabled multi_az_enabled data_tiering_enabled
      """);

  /**
   * The Secret's keys. The first three come from qontract-reconcile, and the rest are read by
   * Spring's binding or servicebinding.io.
   */
  public static final SecretKeys KEYS =
      SecretKeys.of(
          "db.endpoint db.port db.auth_token type provider host port password uri url ssl cluster.nodes ca.crt");

  public static final PasswordRules.Form TOKEN =
      new PasswordRules.Form(
          "[A-Za-z0-9!&#$^<>-]{16,128}", "16 to 128 letters, digits and ! & # $ ^ < > -");

  private static final int MAX_NAME_LENGTH = 40;

  /** The key that is saved for a Cache whose pods have never had the file {@code ssl}. */
  private static final String NO_SSL_FILE = "no-ssl-file";

  @Override
  public List<Reference> references(CacheSpec spec) {
    return Stream.concat(Stream.of(CloudAccount.of(spec)), TeamKey.reference(spec).stream())
        .toList();
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new NetworkPermissions(), new CachePermissions());
  }

  @Override
  public Optional<String> rotationRefusal(String name, CacheSpec spec, String ready) {
    return Optional.of(
            "nothing was changed: ElastiCache would make the pending changes of "
                + name
                + " along with the new token. Wait for the window, or set spec.applyImmediately")
        .filter(_ -> ready.equals(Reason.PendingMaintenance.name()));
  }

  @Override
  public List<Problem> problems(CacheSpec spec) {
    var version = EngineFamily.of(spec);
    var tokenless = !spec.auth();
    return new SpecRules(spec, OVERRIDES, KEYS)
        .refuseIf(
            !version.exists(),
            "spec.engineVersion",
            "ElastiCache has Valkey from 7.2, and Redis from 4.0 to 7.1")
        .refuseIf(
            version.major() >= 6 && spec.engineVersion().matches(".*\\..*\\..*"),
            "spec.engineVersion",
            "from version 6 on, give only two numbers")
        .refuseIf(
            version.major() > 6 && spec.engineVersion().endsWith(".x"),
            "spec.engineVersion",
            "from version 7 on, give the minor number in place of x")
        .refuseIf(
            version.major() < 6 && !spec.engineVersion().matches("\\d+\\.\\d+\\.\\d+"),
            "spec.engineVersion",
            "before version 6, give all three numbers, such as 5.0.6")
        .refuseIf(spec.auth() && !spec.tls(), "spec.auth", "a token needs spec.tls")
        .refuseIf(
            tokenless && spec.passwordSecret() != null,
            "spec.passwordSecret",
            "a token needs spec.tls and spec.auth")
        .refuseIf(
            tokenless && spec.rotateEvery() != null,
            "spec.rotateEvery",
            "there is no token to rotate")
        .refuseIf(
            spec.kmsKeyArn() != null && !spec.encrypted(), "spec.kmsKeyArn", "needs spec.encrypted")
        .refuseIf(spec.kmsKey() != null && !spec.encrypted(), "spec.kmsKey", "needs spec.encrypted")
        .refuseIf(
            spec.parameterGroup() != null && !spec.parameters().isEmpty(),
            "spec.parameterGroup",
            "cannot go with spec.parameters, which make a group of its own")
        .refuseIf(
            Boolean.FALSE.equals(spec.clusterMode()) && CacheStack.impliesClusterMode(spec),
            "spec.clusterMode",
            "is false, but shards, parameters or parameterGroup need it")
        .refuseIf(
            !spec.parameters()
                .getOrDefault(
                    CacheStack.CLUSTER_ENABLED, CacheStack.isClustered(spec) ? "yes" : "no")
                .equals(CacheStack.isClustered(spec) ? "yes" : "no"),
            "spec.parameters." + CacheStack.CLUSTER_ENABLED,
            "must be \"yes\" in cluster mode, and \"no\" out of it")
        .checkMaintenanceWindow(spec.maintenanceWindow(), 60)
        .checkRotation(spec, spec.passwordSecret())
        .problems();
  }

  @Override
  public Optional<PasswordRules> passwordRules(CacheSpec spec) {
    return Optional.of(
            new PasswordRules(
                TOKEN,
                spec.passwordSecret(),
                null,
                "db.auth_token",
                spec.rotationPeriod(),
                PasswordSpec.duration(spec.rotationGrace())))
        .filter(_ -> spec.auth());
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("finalSnapshot");
  }

  @Override
  public PodKeys podKeys() {
    return new PodKeys(List.of(), List.of("ssl"));
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.REPORTABLE
        .and(Risk.KEEPS_LESS, "backupRetentionDays parameters overrides.snapshot_retention_limit")
        .and(
            Risk.DESTROYS,
            "engine engineVersion encrypted kmsKey kmsKeyArn tls overrides.port overrides.network_type overrides.data_tiering_enabled")
        .and(Risk.PERMITS_LOSS, "finalSnapshot")
        .and(
            Risk.NONE,
            """
            nodeType replicas shards clusterMode parameterGroup maintenanceWindow applyImmediately auth
            passwordSecret rotateEvery rotationGrace sslFile overrides.description overrides.node_type
            overrides.maintenance_window overrides.snapshot_window overrides.notification_topic_arn
            overrides.transit_encryption_mode overrides.ip_discovery overrides.preferred_cache_cluster_azs
            overrides.log_delivery_configuration overrides.timeouts overrides.auto_minor_version_upgrade
            overrides.automatic_failover_enabled overrides.multi_az_enabled
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(
        Map.of(
            "nodeType",
            "node_type",
            "maintenanceWindow",
            "maintenance_window",
            "backupRetentionDays",
            "snapshot_retention_limit"));
  }

  @Override
  public Sizing<CacheSpec> sizing() {
    return new CacheSizing();
  }

  @Override
  public Optional<JsonNode> observe(CacheSpec spec, BlueprintContext context) {
    return new CacheLookups(Placement.lettered(spec, context, gateways, MAX_NAME_LENGTH)).asSpec();
  }

  @Override
  public Blueprint blueprint(CacheSpec spec, BlueprintContext context) {
    return TeamKey.forServer(spec, CacheSpec.class, context, it -> withKey(it, context));
  }

  private Blueprint withKey(CacheSpec spec, BlueprintContext context) {
    var place = Placement.lettered(spec, context, gateways, MAX_NAME_LENGTH);
    var token = spec.auth() ? context.password() : null;
    var stages =
        Lists.newArrayList(
            new Stage("cache", _ -> new CacheStep(new CacheStack(spec, place, token, Set.of()))));
    if (token != null) {
      stages.add(
          new Stage(
              "token",
              earlier ->
                  new TokenStep(
                      new CacheLookups(place),
                      token,
                      earlier.text("incarnation").orElse(""),
                      earlier.text("createdWith").orElse(""))));
    }
    var save = new TreeMap<>(place.save());
    if (context.saved().containsKey(NO_SSL_FILE) || context.proven().values().isEmpty()) {
      save.put(NO_SSL_FILE, "");
    }
    var sslFile = requireNonNullElse(spec.sslFile(), !save.containsKey(NO_SSL_FILE));
    Function<Outputs, Binding> binding =
        outputs -> binding(spec, place, outputs.as(CacheStep.Served.class), token, sslFile);
    stages.add(
        new Stage(
            "login",
            earlier ->
                new LoginStep(
                    "Cache " + place.name(),
                    () ->
                        earlier
                            .text("host")
                            .map(_ -> binding.apply(earlier).files())
                            .orElse(Map.of()),
                    token,
                    CacheLogin::attempt,
                    () -> token != null && new CacheLookups(place).hasLaterToken(token))));
    var known =
        place
            .outputs()
            .plus(
                place
                    .history()
                    .noteStaying(
                        "maintenanceWindow overrides.maintenance_window overrides.snapshot_window overrides.preferred_cache_cluster_azs"))
            .plus(
                sslFile && spec.sslFile() == null
                    ? Outputs.note(
                        "ssl",
                        "Its pods get the file ssl, with which Spring Boot does not start. To remove it, set spec.sslFile to false")
                    : Outputs.NONE);
    return new Blueprint(save, known, stages, binding.andThen(Optional::of));
  }

  private static Binding binding(
      CacheSpec spec,
      Placement place,
      CacheStep.Served cache,
      @Nullable Password token,
      boolean sslFile) {
    var password = token == null ? null : token.value();
    var address = cache.host() + ":" + cache.port();
    var files = new LinkedHashMap<String, @Nullable String>();
    files.put("db.endpoint", cache.host());
    files.put("db.port", Integer.toString(cache.port()));
    files.put("db.auth_token", password);
    files.put("type", "redis");
    files.put("provider", "aws");
    files.put("host", cache.host());
    files.put("port", Integer.toString(cache.port()));
    files.put("password", password);
    files.put(
        "uri",
        (cache.tls() ? "rediss://" : "redis://")
            + (password == null ? "" : ":" + Template.urlEncode(password) + "@")
            + address);
    files.put("ssl", Boolean.toString(cache.tls()));
    files.put("cluster.nodes", cache.clustered() ? address : null);
    files.put(SecretKeys.AUTHORITY, cache.tls() ? place.authorities().cache() : null);
    files.put("url", sslFile ? null : files.get("uri"));
    var binding = KEYS.bind(spec, files);
    return sslFile ? binding : binding.unmounting("ssl");
  }

  @Override
  public Exercise exercise() {
    return new CacheExercise();
  }
}
