package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.core.Impact;
import dev.chandler.core.Review.Detail;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import dev.chandler.tofu.PlannedResource;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Recognises the settings whose change restarts a resource, or decides who can reach it. */
record SettingImpacts(PlannedResource resource) {
  private enum Meaning {
    /** A change restarts the resource, fails it over, or breaks its clients' settings. */
    INTERRUPTS,
    /** A change from 0, or to 0, restarts the resource. */
    SWITCHES,
    /** The resource serves only while this is true, or above 0. */
    SERVES,
    /** While this is true, anyone can reach the resource. That is marked for a new one too. */
    EXPOSES,
    /** While this is true, more clients can use the resource. */
    OPENS,
    /** While this is true, fewer clients can use the resource. */
    CLOSES,
    /** Like {@link #CLOSES}, and true unless a resource says otherwise. */
    BLOCKS,
    /** Each item lets some clients in. */
    ADMITS,
    /** While this is set, it limits what clients may do. */
    LIMITS,
    /** Clients need a grant of their own for whatever this names. */
    KEYS
  }

  private record Setting(Pattern types, Meaning meaning, String path) {}

  /** Each line has a pattern of types, after {@code aws_}; a meaning; and the settings. */
  private static final List<Setting> KNOWN =
      """
      db_instance INTERRUPTS instance_class engine_version port identifier ca_cert_identifier network_type
      db_instance INTERRUPTS db_subnet_group_name parameter_group_name option_group_name replicate_source_db
      db_instance INTERRUPTS dedicated_log_volume domain password password_wo_version manage_master_user_password
      db_instance SWITCHES backup_retention_period
      (rds|docdb|neptune)_cluster INTERRUPTS engine_version port cluster_identifier db_cluster_instance_class
      (rds|docdb|neptune)_cluster INTERRUPTS network_type master_password master_password_wo_version
      (rds|docdb|neptune)_cluster_instance INTERRUPTS instance_class engine_version identifier ca_cert_identifier
      (elasticache|memorydb)_(cluster|replication_group) INTERRUPTS node_type engine engine_version cluster_mode
      elasticache_replication_group INTERRUPTS transit_encryption_enabled transit_encryption_mode auth_token
      msk_cluster INTERRUPTS kafka_version configuration_info client_authentication encryption_info
      msk_cluster INTERRUPTS broker_node_group_info.instance_type broker_node_group_info.connectivity_info
      (opensearch|elasticsearch)_domain INTERRUPTS engine_version elasticsearch_version cluster_config.instance_type
      redshift_cluster INTERRUPTS node_type number_of_nodes encrypted master_password
      mq_broker INTERRUPTS host_instance_type engine_version configuration
      instance INTERRUPTS instance_type user_data user_data_base64
      eks_node_group INTERRUPTS version release_version launch_template
      route53_record INTERRUPTS records alias
      kms_alias INTERRUPTS target_key_id
      cloudfront_distribution|lambda_event_source_mapping SERVES enabled
      ecs_service SERVES desired_count
      autoscaling_group SERVES max_size
      .* EXPOSES publicly_accessible associate_public_ip_address vpc_config.endpoint_public_access
      msk_cluster EXPOSES client_authentication.unauthenticated
      msk_cluster OPENS client_authentication.sasl.iam client_authentication.sasl.scram
      .* OPENS iam_database_authentication_enabled enable_http_endpoint
      kms_key OPENS is_enabled
      (opensearch|elasticsearch)_domain CLOSES advanced_security_options.enabled domain_endpoint_options.enforce_https
      .*public_access_block BLOCKS block_public_acls block_public_policy ignore_public_acls restrict_public_buckets
      .* ADMITS vpc_security_group_ids security_group_ids security_groups user_group_ids user_ids
      .* ADMITS vpc_options.security_group_ids vpc_config.security_group_ids vpc_config.public_access_cidrs
      msk_cluster ADMITS broker_node_group_info.security_groups
      s3_bucket(_cors_configuration)? ADMITS cors_rule.allowed_origins cors_rule.allowed_methods
      iam_(role|user) LIMITS permissions_boundary
      cloudfront_distribution LIMITS web_acl_id
      sqs_queue|sns_topic KEYS kms_master_key_id
      secretsmanager_secret|kinesis_stream KEYS kms_key_id
      s3_bucket_server_side_encryption_configuration KEYS rule.apply_server_side_encryption_by_default.kms_master_key_id
      """
          .lines()
          .map(Splitter.on(' ')::splitToList)
          .flatMap(
              words ->
                  words.stream()
                      .skip(2)
                      .map(
                          path ->
                              new Setting(
                                  Pattern.compile("aws_(" + words.get(0) + ")"),
                                  Meaning.valueOf(words.get(1)),
                                  path)))
          .toList();

  Stream<Detail> details() {
    return KNOWN.stream()
        .filter(it -> it.types().matcher(resource.type()).matches() && applies(it))
        .map(this::detail)
        .filter(it -> !it.impacts().isEmpty());
  }

  private boolean applies(Setting setting) {
    return !resource.isComputed(setting.path())
        && switch (setting.meaning()) {
          case BLOCKS -> true;
          case EXPOSES -> !resource.isDeleted();
          case ADMITS -> isUpdated() || resource.type().endsWith("_configuration");
          case INTERRUPTS, SWITCHES, SERVES -> isUpdated() && !resource.isReplaced();
          case OPENS, CLOSES, LIMITS, KEYS -> isUpdated();
        };
  }

  private boolean isUpdated() {
    return !resource.isCreated() && !resource.isDeleted();
  }

  private Detail detail(Setting setting) {
    var path = setting.path();
    if (!resource.isUnknown(path)) {
      var before = values(resource.before(), path);
      var after = values(resource.after(), path);
      return new Detail(path, impacts(setting.meaning(), before, after), List.of());
    }
    var impacts =
        switch (setting.meaning()) {
          case INTERRUPTS, SWITCHES, SERVES -> Set.of(Impact.INTERRUPTS_SERVICE);
          case KEYS -> Set.of(Impact.TAKES_ACCESS_AWAY);
          default -> Impact.EITHER_WAY;
        };
    return new Detail(path, impacts, List.of(new Line(Sign.CHANGED, "known only after apply")));
  }

  private Set<Impact> impacts(Meaning meaning, List<JsonNode> before, List<JsonNode> after) {
    var turnsOn = !isOn(before) && isOn(after);
    var turnsOff = isOn(before) && !isOn(after);
    var changes = !before.equals(after);
    return switch (meaning) {
      case INTERRUPTS -> changes ? Set.of(Impact.INTERRUPTS_SERVICE) : Set.of();
      case SWITCHES -> turnsOn || turnsOff ? Set.of(Impact.INTERRUPTS_SERVICE) : Set.of();
      case SERVES -> turnsOff ? Set.of(Impact.INTERRUPTS_SERVICE) : Set.of();
      case EXPOSES, OPENS -> Impact.onAccess(turnsOn, turnsOff);
      case CLOSES -> Impact.onAccess(turnsOff, turnsOn);
      case BLOCKS -> Impact.onAccess(resource.isCreated() ? !isOn(after) : turnsOff, turnsOn);
      case ADMITS -> Impact.ofGrants(before, after);
      case LIMITS -> Impact.onAccess(changes && !before.isEmpty(), changes && !after.isEmpty());
      case KEYS -> Impact.onAccess(false, changes && !after.isEmpty());
    };
  }

  private static boolean isOn(List<JsonNode> values) {
    return values.stream().anyMatch(JsonNode::asBoolean);
  }

  /** The values that are set at a path, with a list as its items. */
  private static List<JsonNode> values(JsonNode attributes, String path) {
    return ResourceChange.at(attributes, path).stream()
        .flatMap(it -> it.isArray() ? it.valueStream() : Stream.of(it))
        .filter(it -> it.isContainerNode() || !it.asText("").isEmpty())
        .toList();
  }
}
