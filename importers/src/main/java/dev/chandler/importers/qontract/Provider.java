package dev.chandler.importers.qontract;

import com.google.common.base.CaseFormat;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The old pipeline's providers that can move. */
enum Provider {
  AWS_IAM_ROLE(
      "assume_role assume_condition assume_action inline_policy role_policy policies max_session_duration",
      it -> new RoleEntry(it).declare()),
  AWS_IAM_SERVICE_ACCOUNT(
      "variables policies user_policy aws_infrastructure_access",
      it -> new UserEntry(it).declareWithPolicies()),
  CLOUDWATCH("region es_identifier filter_pattern", it -> new LogGroupEntry(it).declare()),
  DYNAMODB("region specs", it -> new TableEntry(it).declare()),
  ECR("region public", it -> new RepositoryEntry(it).declare()),
  ELASTICACHE("region parameter_group", it -> new CacheEntry(it).declare()),
  ELASTICSEARCH("region", it -> new DomainEntry(it).declare()),
  KINESIS("region es_identifier policy", it -> new StreamEntry(it).declare()),
  KMS("region", it -> new KeyEntry(it).declare()),
  MSK("region", it -> new KafkaEntry(it).declare()),
  RDS(
      "region availability_zone parameter_group old_parameter_group name enhanced_monitoring replica_source"
          + " output_resource_db_name reset_password ca_cert event_notifications",
      it -> new DatabaseEntry(it).declare()),
  S3(
      "region storage_class bucket_policy sqs_identifier s3_events event_notifications",
      it -> new BucketEntry(it).declare()),
  S3_CLOUDFRONT("region storage_class bucket_policy", it -> new DistributionEntry(it).declare()),
  S3_SQS("region storage_class kms_encryption", it -> new BucketQueueEntry(it).declare()),
  SECRETS_MANAGER("region secret secret_format", it -> new SecretEntry(it).declare()),
  SECRETS_MANAGER_SERVICE_ACCOUNT("secrets_prefix", it -> new UserEntry(it).declareForSecrets()),
  SNS("region fifo_topic inline_policy subscriptions", it -> new TopicEntry(it).declare()),
  SQS("region specs", it -> new QueueEntry(it).declare());

  private final String merged;

  // Each is a lambda that captures nothing.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Consumer<Move> declaration;

  Provider(String merged, Consumer<Move> declaration) {
    this.merged = merged;
    this.declaration = declaration;
  }

  /** Finds a provider by its name in the tree, such as {@code s3-sqs}. */
  static Optional<Provider> named(String name) {
    return Stream.of(values())
        .filter(
            it -> CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_HYPHEN, it.name()).equals(name))
        .findFirst();
  }

  /** The only fields of an entry that the old pipeline merges into its values. */
  List<String> mergedFields() {
    return Splitter.on(' ').splitToList(merged);
  }

  /** Adds to the move what the old pipeline declares for its entry. */
  void declare(Move move) {
    declaration.accept(move);
  }
}
