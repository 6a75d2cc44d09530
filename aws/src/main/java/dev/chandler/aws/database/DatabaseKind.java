package dev.chandler.aws.database;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.chandler.api.Api;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.LoginStep;
import dev.chandler.aws.NetworkPermissions;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RolePermissions;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.TlsRequirement;
import dev.chandler.aws.links.TeamKey;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Address;
import dev.chandler.core.Binding;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.PodKeys;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.Exercisable;
import dev.chandler.core.kind.Exercise;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.HasPodKeys;
import dev.chandler.core.kind.HostsOthers;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.StartsAsCopy;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Database kind, which creates an RDS instance and then sets its password. A replica has its
 * source's password.
 */
public record DatabaseKind(AwsGateways gateways, SqlServers sql)
    implements AwsKind<DatabaseSpec>,
        Movable<DatabaseSpec>,
        HostsOthers,
        Exercisable<DatabaseSpec>,
        HasPassword<DatabaseSpec>,
        HasPodKeys<DatabaseSpec>,
        StartsAsCopy<DatabaseSpec> {
  public static final Overrides OVERRIDES =
      Overrides.of(
          "aws_db_instance",
          """
      string: instance_class storage_type availability_zone ca_cert_identifier option_group_name
      string: engine_lifecycle_support network_type database_insights_mode performance_insights_kms_key_id
      string: enabled_cloudwatch_logs_exports[] timeouts.create timeouts.update timeouts.delete
      integer: port iops storage_throughput performance_insights_retention_period
      boolean: auto_minor_version_upgrade delete_automated_backups performance_insights_enabled
      boolean: iam_database_authentication_enabled dedicated_log_volume
      """);

  /**
   * The Secret's keys. The {@code db.*} keys come from qontract-reconcile, and the rest are read by
   * Spring's binding or servicebinding.io.
   */
  public static final SecretKeys KEYS =
      SecretKeys.of(
          "db.host db.port db.name db.user db.password db.ca_cert type provider host port database username password uri jdbc-url r2dbc-url ca.crt");

  /**
   * The tag on an instance that requires TLS, by default or by its spec. It records that even if
   * the Ledger is lost.
   */
  public static final String TLS = TlsRequirement.TAG;

  /**
   * The tag that names the snapshot which the instance was restored from. An import cannot read
   * that.
   */
  public static final String RESTORED_FROM = Api.GROUP + "/restored-from";

  private static final int MAX_NAME_LENGTH = 63;
  private static final String STAYING =
      "backupWindow maintenanceWindow kmsKeyArn overrides.availability_zone overrides.performance_insights_kms_key_id overrides.engine_lifecycle_support";

  /** What a replica knows of its source. */
  record Source(
      String arn,
      String region,
      String engine,
      String engineVersion,
      boolean encrypted,
      int backupRetentionDays,
      int storageGiB,
      @Nullable Integer maxStorageGiB,
      String database,
      String username,
      String password) {
    @Override
    public String toString() {
      return arn;
    }
  }

  /**
   * The parameter that makes a server of this family require TLS. Empty from PostgreSQL 15 on,
   * where RDS sets it by itself.
   */
  public static Optional<String> tlsParameter(String family) {
    return Optional.of(family.startsWith("mysql") ? "require_secure_transport" : "rds.force_ssl")
        .filter(_ -> !TlsRequirement.isDefaultIn(family));
  }

  public static PasswordRules.Form passwordForm(DatabaseSpec.Engine engine) {
    int longest = engine == DatabaseSpec.Engine.mysql ? 41 : 128;
    return new PasswordRules.Form(
        "[!-~&&[^/\"@]]{8," + longest + "}",
        "8 to " + longest + " printable ASCII characters, without spaces or / \" @");
  }

  @Override
  public List<Reference> references(DatabaseSpec spec) {
    return Streams.concat(
            Stream.of(CloudAccount.of(spec)),
            source(spec).stream(),
            TeamKey.reference(spec).stream())
        .toList();
  }

  private static Optional<Reference> source(DatabaseSpec spec) {
    return Optional.ofNullable(spec.replicaOf()).map(name -> new Reference("Database", name));
  }

  @Override
  public Optional<Reference> original(DatabaseSpec spec) {
    return Optional.ofNullable(spec.restore()).map(it -> new Reference("Database", it.from()));
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new RolePermissions(), new NetworkPermissions(), new DatabasePermissions());
  }

  /**
   * For an Identity's IAM login, and for the role with which RDS writes its enhanced monitoring.
   */
  @Override
  public List<BoundaryShare> boundaryShare() {
    return List.of(
        new BoundaryShare(
            BoundaryShare.Purpose.DATA,
            Permission.of("rds-db", "connect", CommonPermissions.HERE + "dbuser:*/*")),
        new BoundaryShare(
            BoundaryShare.Purpose.SERVICE_ROLE,
            Permission.of(
                "logs",
                "CreateLogGroup CreateLogStream DescribeLogStreams GetLogEvents PutLogEvents PutRetentionPolicy",
                CommonPermissions.HERE + "log-group:RDS*")));
  }

  @Override
  public Optional<String> rotationRefusal(String name, DatabaseSpec spec, String ready) {
    return Optional.ofNullable(spec.replicaOf())
        .map(source -> name + " has the password of its source. Rotate database/" + source);
  }

  @Override
  public List<Problem> problems(DatabaseSpec spec) {
    return DatabaseRules.problems(spec, new SpecRules(spec, OVERRIDES, KEYS));
  }

  @Override
  public List<Problem> problems(String name, DatabaseSpec spec) {
    var problems = new ArrayList<>(problems(spec));
    if (name.equals(spec.replicaOf())) {
      problems.add(new Problem("spec.replicaOf", "names this Database itself"));
    }
    if (spec.restore() != null && name.equals(spec.restore().from())) {
      problems.add(
          new Problem(
              "spec.restore.from", "names this Database itself; a restore makes a second one"));
    }
    return problems;
  }

  @Override
  public Optional<PasswordRules> passwordRules(DatabaseSpec spec) {
    return Optional.of(
            new PasswordRules(
                passwordForm(spec.engine()),
                spec.passwordSecret(),
                null,
                "db.password",
                spec.rotationPeriod(),
                null))
        .filter(_ -> spec.replicaOf() == null);
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("deletionProtection", "finalSnapshot");
  }

  @Override
  public PodKeys podKeys() {
    return new PodKeys(DatabaseBinding.URLS, List.of());
  }

  @Override
  public DataRisks risks() {
    return CommonRisks.REPORTABLE
        .and(
            Risk.KEEPS_LESS,
            """
            backupRetentionDays finalSnapshot parameters rebootParameters overrides.delete_automated_backups
            overrides.performance_insights_enabled overrides.performance_insights_retention_period
            """)
        .and(
            Risk.DESTROYS,
            "engine encrypted kmsKey kmsKeyArn databaseName username snapshot overrides.availability_zone")
        .and(Risk.PERMITS_LOSS, "deletionProtection")
        .and(
            Risk.NONE,
            """
            replicaOf engineVersion allowMajorUpgrade instanceClass storageGiB maxStorageGiB multiAz parameterGroup
            backupWindow maintenanceWindow applyImmediately monitoringIntervalSeconds passwordSecret rotateEvery
            restore sharedWith allowedExtensions maxConnectionLimit iamAuthentication
            requireTls overrides.instance_class overrides.storage_type overrides.ca_cert_identifier
            overrides.option_group_name overrides.engine_lifecycle_support overrides.network_type
            overrides.database_insights_mode overrides.performance_insights_kms_key_id
            overrides.enabled_cloudwatch_logs_exports overrides.timeouts overrides.port overrides.iops
            overrides.storage_throughput overrides.auto_minor_version_upgrade
            overrides.iam_database_authentication_enabled overrides.dedicated_log_volume
            """);
  }

  @Override
  public OverrideRules overrideRules() {
    return OVERRIDES.rules(
        Map.of(
            "instanceClass",
            "instance_class",
            "iamAuthentication",
            "iam_database_authentication_enabled"));
  }

  @Override
  public Sizing<DatabaseSpec> sizing() {
    return new DatabaseSizing();
  }

  @Override
  public Optional<JsonNode> observe(DatabaseSpec spec, BlueprintContext context) {
    return new DatabaseLookups(Placement.lettered(spec, context, gateways, MAX_NAME_LENGTH))
        .asSpec();
  }

  @Override
  public Blueprint blueprint(DatabaseSpec spec, BlueprintContext context) {
    return TeamKey.forServer(spec, DatabaseSpec.class, context, it -> withKey(it, context));
  }

  private Blueprint withKey(DatabaseSpec spec, BlueprintContext context) {
    var place = Placement.lettered(spec, context, gateways, MAX_NAME_LENGTH);
    var save = new TreeMap<>(place.saveWithAdoption(context));
    var source =
        source(spec).map(it -> new ReplicaSource(spec, place, context).read(it, save)).orElse(null);
    var password = source == null ? context.password().value() : source.password();
    var wasOpen = !context.proven().values().isEmpty() && !context.proven().is("requiresTls");
    var stack =
        new DatabaseStack(
            spec,
            place,
            source,
            point(spec, context, place),
            password,
            requireNonNullElse(spec.requireTls(), !wasOpen && !place.adopted()));
    var stages =
        Lists.newArrayList(new Stage("database", _ -> new DatabaseStep(stack, context.address())));
    if (spec.restore() != null) {
      stages.addFirst(new Stage("backups", _ -> new RestoreStep(spec, place, stack.point())));
      original(spec)
          .filter(context.references()::containsKey)
          .ifPresent(
              it ->
                  new SourceCompatibility(stack).check(it, context.outputsOf(it).as(Source.class)));
    }
    if (source == null) {
      stages.add(
          new Stage(
              "password",
              earlier ->
                  new PasswordStep(
                      new DatabaseLookups(place),
                      context.password(),
                      earlier.text("incarnation").orElse(""))));
    }
    var hosting = Outputs.of(Hosting.of(spec, place));
    Function<Outputs, Binding> binding =
        outputs -> {
          // The outputs that an earlier release stored have no authority among them.
          var server = Hosting.server(context.address(), outputs.plus(hosting));
          return new DatabaseBinding(
                  spec, context.address(), server, Hosting.master(server, outputs, password))
              .binding();
        };
    var own = source == null ? context.password() : null;
    stages.add(
        new Stage(
            "login",
            earlier ->
                new LoginStep(
                    "Database " + place.name(),
                    () ->
                        earlier
                            .text("host")
                            .map(_ -> binding.apply(earlier).files())
                            .orElse(Map.of()),
                    own,
                    secret -> SqlLogin.of(secret).attempt(),
                    () -> own != null && new DatabaseLookups(place).hasLaterPassword(own))));
    var wasShared =
        spec.sharedWith() != null || context.saved().containsKey(SharingStep.WAS_SHARED);
    if (wasShared) {
      save.put(SharingStep.WAS_SHARED, "");
    }
    // A restored server has the logins of its source's tenants.
    if (source == null && (wasShared || spec.restore() != null || spec.snapshot() != null)) {
      stages.add(
          new Stage(SharingStep.STAGE, earlier -> sharing(spec, context, earlier, wasShared)));
    }
    var known =
        new Source(
            place.arn("rds", "db:" + place.name()),
            place.region(),
            stack.engine(),
            stack.engineVersion(),
            stack.encrypted(),
            spec.backupRetentionDays(),
            stack.storageGiB(),
            stack.maxStorageGiB(),
            "",
            "",
            password);
    return new Blueprint(
        save,
        place
            .outputs()
            .plus(Outputs.of(known))
            .plus(hosting)
            .plus(Hosting.expected(spec, context.proven()))
            .plus(place.history().noteStaying(STAYING)),
        stages,
        binding.andThen(Optional::of));
  }

  private @Nullable PointInTime point(
      DatabaseSpec spec, BlueprintContext context, Placement place) {
    return original(spec)
        .filter(context.references()::containsKey)
        .map(it -> PointInTime.of(requireNonNull(spec.restore()), it, context.outputsOf(it), place))
        .orElse(null);
  }

  @Override
  public Blueprint removalBlueprint(DatabaseSpec spec, BlueprintContext context) {
    var usual = blueprint(spec, context);
    if (spec.replicaOf() != null) {
      return usual;
    }
    var wasShared = usual.save().containsKey(SharingStep.WAS_SHARED);
    var stages = new ArrayList<>(usual.stages());
    stages.add(
        new Stage(
            "hosted", earlier -> new HostedDatabasesStep(access(context, earlier), wasShared)));
    return new Blueprint(usual.save(), usual.known(), stages, usual.binding());
  }

  private ServerAccess access(BlueprintContext context, Outputs outputs) {
    var server = Hosting.server(context.address(), outputs);
    return new ServerAccess(
        sql,
        server,
        SqlServers.asAdministrator(Hosting.master(server, outputs, context.password().value())));
  }

  /** Until a restored server has a {@code sharedWith} of its own, it has that of its source. */
  private SharingStep sharing(
      DatabaseSpec spec, BlueprintContext context, Outputs outputs, boolean wasShared) {
    var own = context.address();
    var source =
        original(spec)
            .filter(_ -> !wasShared)
            .map(
                it ->
                    new Address(
                        own.installation(),
                        own.cloudAccount(),
                        own.namespace(),
                        own.kind(),
                        it.name()));
    return new SharingStep(
        access(context, outputs),
        spec.sharedWith(),
        Stream.concat(Stream.of(own), source.stream()).toList(),
        mark -> Optional.ofNullable(mark.tenant()),
        wasShared);
  }

  @Override
  public Exercise exercise() {
    return new DatabaseExercise();
  }
}
