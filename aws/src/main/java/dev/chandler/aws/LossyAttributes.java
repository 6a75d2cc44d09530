package dev.chandler.aws;

import static dev.chandler.tofu.ResourceChange.at;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import dev.chandler.api.RecipeSpec.Loss;
import dev.chandler.api.RecipeSpec.Lossy;
import dev.chandler.tofu.ModuleCall;
import dev.chandler.tofu.ResourceChange;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Recognises changes that make AWS retain less data, although the apply itself deletes nothing. */
final class LossyAttributes {
  private static final List<Lossy> KNOWN =
      """
      aws_backup_plan rule.lifecycle.delete_after Shortens
      aws_cloudwatch_event_archive retention_days Shortens
      aws_cloudwatch_log_group retention_in_days Shortens
      aws_db_instance backup_retention_period Decreases
      aws_db_instance delete_automated_backups TurnsOn
      aws_db_instance performance_insights_enabled TurnsOff
      aws_db_instance performance_insights_retention_period Decreases
      aws_db_instance skip_final_snapshot TurnsOn
      aws_dlm_lifecycle_policy policy_details.schedule.retain_rule.count Decreases
      aws_dlm_lifecycle_policy policy_details.schedule.retain_rule.interval Decreases
      aws_docdb_cluster backup_retention_period Decreases
      aws_docdb_cluster skip_final_snapshot TurnsOn
      aws_dynamodb_table point_in_time_recovery.enabled TurnsOff
      aws_dynamodb_table point_in_time_recovery.recovery_period_in_days Decreases
      aws_dynamodb_table stream_enabled TurnsOff
      aws_dynamodb_table ttl.enabled TurnsOn
      aws_efs_backup_policy backup_policy.status TurnsOff
      aws_elasticache_cluster snapshot_retention_limit Decreases
      aws_elasticache_replication_group snapshot_retention_limit Decreases
      aws_elasticache_serverless_cache snapshot_retention_limit Decreases
      aws_fsx_lustre_file_system automatic_backup_retention_days Decreases
      aws_fsx_ontap_file_system automatic_backup_retention_days Decreases
      aws_fsx_openzfs_file_system automatic_backup_retention_days Decreases
      aws_fsx_windows_file_system automatic_backup_retention_days Decreases
      aws_kinesis_stream retention_period Decreases
      aws_kinesis_video_stream data_retention_in_hours Decreases
      aws_memorydb_cluster snapshot_retention_limit Decreases
      aws_neptune_cluster backup_retention_period Decreases
      aws_neptune_cluster skip_final_snapshot TurnsOn
      aws_rds_cluster backtrack_window Decreases
      aws_rds_cluster backup_retention_period Decreases
      aws_rds_cluster delete_automated_backups TurnsOn
      aws_rds_cluster skip_final_snapshot TurnsOn
      aws_redshift_cluster automated_snapshot_retention_period Decreases
      aws_redshift_cluster skip_final_snapshot TurnsOn
      aws_s3_bucket versioning.enabled TurnsOff
      aws_s3_bucket_versioning versioning_configuration.status TurnsOff
      aws_sqs_queue message_retention_seconds Decreases
      aws_timestreamwrite_table retention_properties.magnetic_store_retention_period_in_days Decreases
      """
          .lines()
          .map(Splitter.on(' ')::splitToList)
          .map(it -> new Lossy(it.get(0), it.get(1), Loss.valueOf(it.get(2))))
          .toList();

  /** Deleting a resource of one of these types switches its setting off. */
  private static final Set<String> SETTINGS =
      Set.of("aws_s3_bucket_versioning", "aws_efs_backup_policy");

  private LossyAttributes() {}

  static boolean keepLess(ResourceChange change, List<Lossy> more) {
    var before = change.before();
    var after = change.after();
    var byAttribute =
        before.isObject()
            && (after.isObject() || SETTINGS.contains(change.type()))
            && Stream.concat(KNOWN.stream(), more.stream())
                .filter(it -> names(it, change))
                .anyMatch(it -> loses(it, before, after));
    return byAttribute
        || (change.type().equals("aws_s3_bucket_object_lock_configuration")
            && locksLess(before, after))
        || (after.isObject()
            && switch (change.type()) {
              // If the bucket's name is not known yet, the bucket is new, and so empty.
              case "aws_s3_bucket_lifecycle_configuration" ->
                  after.has("bucket") && ExpiryRules.widen(before.path("rule"), after.path("rule"));
              case "aws_s3_bucket" ->
                  before.isObject()
                      && ExpiryRules.widen(
                          before.path("lifecycle_rule"), after.path("lifecycle_rule"));
              case "aws_ecr_lifecycle_policy" ->
                  after.has("repository") && !before.path("policy").equals(after.path("policy"));
              case "aws_dynamodb_table" ->
                  isOn(at(before, "ttl.enabled"))
                      && isOn(at(after, "ttl.enabled"))
                      && !at(before, "ttl.attribute_name").equals(at(after, "ttl.attribute_name"));
              case "aws_msk_configuration" ->
                  before.isObject()
                      && ServerSettings.kafkaKeepsLess(
                          before.path("server_properties").asText(),
                          after.path("server_properties").asText());
              case "aws_elasticache_parameter_group", "aws_db_parameter_group" ->
                  before.isObject()
                      && ServerSettings.parametersKeepLess(
                          before.path("parameter"), after.path("parameter"));
              default -> false;
            });
  }

  /**
   * Whether new versions would be locked for a shorter time, or under a lock that can be lifted.
   */
  private static boolean locksLess(JsonNode before, JsonNode after) {
    var was = before.at("/rule/0/default_retention/0");
    var will = after.at("/rule/0/default_retention/0");
    ToLongFunction<JsonNode> days =
        it -> it.path("days").asLong() + 365 * it.path("years").asLong();
    return days.applyAsLong(will) < days.applyAsLong(was)
        || (was.path("mode").asText().equals("COMPLIANCE")
            && !will.path("mode").equals(was.path("mode")));
  }

  private static boolean names(Lossy lossy, ResourceChange change) {
    return lossy.resource().equals(change.type())
        || ModuleCall.withoutIndexes(change.address()).equals(ModuleCall.PREFIX + lossy.resource());
  }

  private static boolean loses(Lossy lossy, JsonNode before, JsonNode after) {
    var was = at(before, lossy.attribute());
    var will = at(after, lossy.attribute());
    return switch (lossy.when()) {
      case TurnsOn -> !isOn(was) && isOn(will);
      case TurnsOff -> isOn(was) && !isOn(will) && !isUnknown(after, lossy.attribute());
      case Changes -> !was.equals(will);
      case Decreases -> anyPair(was, will, (from, to) -> to < from);
      case Increases -> anyPair(was, will, (from, to) -> to > from);
      case Shortens -> anyPair(was, will, (from, to) -> to > 0 && (from <= 0 || to < from));
    };
  }

  /** Compares the numbers pair by pair. A value that the plan does not know yet is skipped. */
  private static boolean anyPair(
      List<JsonNode> was, List<JsonNode> will, BiPredicate<Double, Double> test) {
    return IntStream.range(0, will.size())
        .anyMatch(
            i -> test.test(i < was.size() ? was.get(i).asDouble() : 0, will.get(i).asDouble()));
  }

  /**
   * Whether the plan does not know an attribute yet. A plan omits unknown attributes, and has a
   * null or an empty list for unset ones.
   */
  private static boolean isUnknown(JsonNode after, String path) {
    return after.isObject() && !after.has(path.replaceFirst("\\..*", ""));
  }

  private static boolean isOn(List<JsonNode> values) {
    return values.stream().anyMatch(it -> it.asText().matches("(?i)true|enabled"));
  }
}
