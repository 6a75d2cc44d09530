package dev.chandler.aws.database;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.DefaultSize;
import dev.chandler.aws.IamRole;
import dev.chandler.aws.Overrides;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SecurityGroup;
import dev.chandler.aws.Statement;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Sensitive;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The resources of a Database. The password is set here only at creation; {@link PasswordStep}
 * changes it.
 */
record DatabaseStack(
    DatabaseSpec spec,
    Placement place,
    DatabaseKind.@Nullable Source source,
    @Nullable PointInTime point,
    String password,
    boolean requiresTls) {
  /** The most commonly set PostgreSQL parameters that take effect only after a reboot. */
  static final Set<String> STATIC_PARAMETERS =
      Set.of(
          "rds.logical_replication",
          "shared_preload_libraries",
          "shared_buffers",
          "max_connections",
          "max_wal_senders",
          "max_replication_slots",
          "max_worker_processes");

  static final DefaultSize DEFAULT_CLASS =
      new DefaultSize("db.t4g.medium", "db.t3.medium", Set.of("ca-west-1"));

  /** The argument that restores the instance to a point in time. */
  static final String RESTORE = "restore_to_point_in_time";

  /** The size from which gp3 has the baseline {@link #STRIPED}. */
  static final int STRIPED_GIB = 400;

  static final Block STRIPED = Block.of("iops", 12_000).and("storage_throughput", 500);

  private static final String DEFAULT_NAME = "app";
  private static final int MAX_ROLE_NAME_LENGTH = 64;

  DatabaseStack requiringTls(boolean whether) {
    return new DatabaseStack(spec, place, source, point, password, whether);
  }

  String engine() {
    return source == null ? spec.engine().name() : source.engine();
  }

  String engineVersion() {
    return source == null ? spec.engineVersion() : source.engineVersion();
  }

  boolean encrypted() {
    return source == null ? spec.encrypted() : source.encrypted();
  }

  /** The storage size. A replica needs at least as much as its source. */
  int storageGiB() {
    return source == null ? spec.storageGiB() : Math.max(spec.storageGiB(), source.storageGiB());
  }

  @Nullable Integer maxStorageGiB() {
    return spec.maxStorageGiB() != null || source == null
        ? spec.maxStorageGiB()
        : source.maxStorageGiB();
  }

  static String family(String engine, String version) {
    var numbers = Splitter.on('.').splitToStream(version).limit(engine.equals("mysql") ? 2 : 1);
    return engine + numbers.collect(joining("."));
  }

  /** The resources, with the instance first. */
  List<Resource> resources() {
    var others = new ArrayList<Resource>();
    var arguments = settings().plus(origin());
    var after = new ArrayList<Resource>();
    if (!place.adopted()) {
      var firewall =
          SecurityGroup.of(place, "database", List.of(Overrides.number(spec, "port", port())));
      var subnets =
          new Resource(
                  "aws_db_subnet_group",
                  "this",
                  place
                      .tagged()
                      .and("name", place.name())
                      .and("subnet_ids", place.network().subnetIds()))
              .foundBy(new DatabaseLookups(place).subnetGroup());
      others.addAll(List.of(firewall, subnets));
      arguments =
          arguments
              .and("vpc_security_group_ids", List.of(firewall.attribute("id")))
              .and("db_subnet_group_name", subnets.attribute("name"))
              .plus(storage())
              .and("port", port());
    }
    if (spec.parameterGroup() == null
        && !(place.adopted() && spec.parameters().isEmpty() && spec.rebootParameters().isEmpty())) {
      var parameters = parameterGroup(family(engine(), engineVersion()));
      others.add(parameters);
      arguments = arguments.and("parameter_group_name", parameters.attribute("name"));
    }
    if (spec.monitoringIntervalSeconds() > 0 && !place.keeps("monitoringIntervalSeconds")) {
      after.addAll(monitoringRole());
      others.addAll(after);
      arguments = arguments.and("monitoring_role_arn", after.getFirst().attribute("arn"));
    }
    var instance =
        place
            .keepingUnset(
                new Resource(
                    "aws_db_instance",
                    "this",
                    DatabaseKind.OVERRIDES.addTo(arguments, spec, place, defaults())),
                """
                auto_minor_version_upgrade copy_tags_to_snapshot custom_iam_instance_profile
                customer_owned_ip_enabled dedicated_log_volume domain domain_auth_secret_arn domain_dns_ips
                domain_iam_role_name domain_ou enabled_cloudwatch_logs_exports
                iam_database_authentication_enabled manage_master_user_password max_allocated_storage
                monitoring_interval performance_insights_enabled publicly_accessible replicate_source_db
                """)
            .ignoring(onlyAtCreation())
            .unreadByImport(
                "allow_major_version_upgrade",
                "apply_immediately",
                "delete_automated_backups",
                "timeouts")
            .after(after)
            .holding(new DeletionProtection(spec, place))
            .slow()
            .foundBy(new DatabaseLookups(place).lookup());
    return Lists.asList(instance, others.toArray(Resource[]::new));
  }

  private Map<String, Object> defaults() {
    var insights =
        spec.overrides() != null
            && spec.overrides().path("performance_insights_enabled").asBoolean();
    return Block.of("ca_cert_identifier", "rds-ca-rsa2048-g1")
        .and("database_insights_mode", "standard")
        .and("network_type", "IPV4")
        .and(
            "option_group_name",
            "default:"
                + engine()
                + "-"
                + family(engine(), engineVersion()).substring(engine().length()).replace('.', '-'))
        .and("performance_insights_retention_period", insights ? 7 : null)
        .values();
  }

  /**
   * From 400 GiB on, gp3 has a higher baseline of IOPS and throughput. It is set explicitly, or the
   * provider would ask for the old baseline.
   */
  private Block storage() {
    var striped =
        storageGiB() >= STRIPED_GIB
            && (spec.overrides() == null || !spec.overrides().has("storage_type"));
    return Block.of("storage_type", "gp3").plus(striped ? STRIPED : Block.EMPTY);
  }

  private int port() {
    return engine().equals("mysql") ? 3306 : 5432;
  }

  private Block settings() {
    var tags = new TreeMap<>(place.tags());
    Optional.ofNullable(spec.snapshot()).ifPresent(it -> tags.put(DatabaseKind.RESTORED_FROM, it));
    Optional.ofNullable(spec.restore())
        .ifPresent(it -> tags.put(PointInTime.TAG, PointInTime.tag(it)));
    if (requiresTls) {
      tags.put(DatabaseKind.TLS, "required");
    }
    return place
        .tagged()
        .plus(removal(place.name() + "-final", source != null))
        .and("tags", tags)
        .and("identifier", place.name())
        .and(
            "instance_class",
            requireNonNullElse(spec.instanceClass(), DEFAULT_CLASS.in(place.region())))
        .and("allocated_storage", storageGiB())
        .and("max_allocated_storage", maxStorageGiB())
        .and(
            "auto_minor_version_upgrade",
            place.keeps("engineVersion")
                ? null
                : family(engine(), engineVersion()).equals(engine() + engineVersion()))
        .and("storage_encrypted", encrypted())
        .and("kms_key_id", spec.kmsKeyArn())
        .and("multi_az", spec.multiAz())
        .and("iam_database_authentication_enabled", spec.iamAuthentication())
        .and("parameter_group_name", spec.parameterGroup())
        .and("backup_retention_period", spec.backupRetentionDays())
        .and("backup_window", spec.backupWindow())
        .and("copy_tags_to_snapshot", place.unlessKept(true))
        .and("delete_automated_backups", !spec.finalSnapshot())
        .and("maintenance_window", spec.maintenanceWindow())
        .and("apply_immediately", spec.applyImmediately())
        .and("allow_major_version_upgrade", spec.allowMajorUpgrade())
        .and(
            "monitoring_interval",
            place.keeps("monitoringIntervalSeconds") ? null : spec.monitoringIntervalSeconds())
        .and("deletion_protection", spec.deletionProtection());
  }

  /** RDS takes no final snapshot of a replica, or of an instance that has failed. */
  Block removal(String snapshotName, boolean takesNone) {
    return Block.of("skip_final_snapshot", !spec.finalSnapshot() || takesNone)
        .and("final_snapshot_identifier", snapshotName);
  }

  private Block origin() {
    if (source != null) {
      return Block.of("replicate_source_db", source.arn());
    }
    var inherits = spec.snapshot() != null || point != null || place.adopted();
    return Block.of("engine", engine())
        .and("engine_version", engineVersion())
        .and("snapshot_identifier", spec.snapshot())
        .and(RESTORE, point == null ? null : point.arguments())
        .and("db_name", inherits ? null : requireNonNullElse(spec.databaseName(), DEFAULT_NAME))
        .and("username", inherits ? null : requireNonNullElse(spec.username(), DEFAULT_NAME))
        .and("password_wo", new Sensitive(password, true))
        .and("password_wo_version", 1);
  }

  /**
   * The arguments that apply only at creation. A default database name or user name must not
   * replace an instance that has other names, as a promoted or restored one does.
   */
  private List<String> onlyAtCreation() {
    var names =
        Lists.newArrayList(
            "password_wo_version", "skip_final_snapshot", "final_snapshot_identifier");
    if (spec.databaseName() == null || spec.restore() != null) {
      names.add("db_name");
    }
    if (source != null && maxStorageGiB() == null) {
      names.add("max_allocated_storage");
    }
    if (spec.username() == null || spec.restore() != null) {
      names.add("username");
    }
    return names;
  }

  /**
   * The parameters that apply at once, including the one that requires TLS. The spec's own
   * parameters win.
   */
  private Map<String, String> immediateParameters(String family) {
    var all = new TreeMap<String, String>();
    DatabaseKind.tlsParameter(family).filter(_ -> requiresTls).ifPresent(it -> all.put(it, "1"));
    all.keySet().removeAll(spec.rebootParameters().keySet());
    all.putAll(spec.parameters());
    return all;
  }

  /**
   * A parameter group serves one engine family, so each family's group has its own name and
   * address, and an upgrade creates the new group first.
   */
  Resource parameterGroup(String family) {
    var label = family.replace('.', '-');
    var name = place.name() + "-" + label;
    var parameters =
        Stream.concat(
                parameters(immediateParameters(family), "immediate"),
                parameters(spec.rebootParameters(), "pending-reboot"))
            .toList();
    return new Resource(
            "aws_db_parameter_group",
            label,
            place.tagged().and("name", name).and("family", family).and("parameter", parameters))
        .outlivingUsers()
        .foundBy(new DatabaseLookups(place).parameterGroup(name));
  }

  private static Stream<Block> parameters(Map<String, String> values, String method) {
    return new TreeMap<>(values)
        .entrySet().stream()
            .map(
                it ->
                    Block.of("name", it.getKey())
                        .and("value", it.getValue())
                        .and("apply_method", method));
  }

  /** The role for enhanced monitoring, followed by its policy attachment. */
  private List<Resource> monitoringRole() {
    var account = place.account();
    var named =
        place.at(
            place.region(),
            CloudNames.suffixed(place.name(), "-enhanced-monitoring", MAX_ROLE_NAME_LENGTH));
    var trust = Statement.assumedBy("Service", "monitoring.rds.amazonaws.com");
    var role = IamRole.of("monitoring", named, List.of(trust)).outlivingUsers();
    var policy =
        "arn:"
            + account.partition()
            + ":iam::aws:policy/service-role/AmazonRDSEnhancedMonitoringRole";
    return List.of(
        role,
        new Resource(
            "aws_iam_role_policy_attachment",
            "monitoring",
            Block.of("role", role.attribute("id")).and("policy_arn", policy)));
  }

  @Override
  public String toString() {
    return "DatabaseStack of " + place.name();
  }
}
