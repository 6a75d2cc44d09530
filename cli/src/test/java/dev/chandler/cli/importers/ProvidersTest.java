package dev.chandler.cli.importers;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The objects, the Secret's keys and the old state's addresses, for each of qontract's providers.
 */
class ProvidersTest {
  private final Sample tree;

  ProvidersTest(@TempDir Path folder) {
    tree = new Sample(folder);
  }

  /** These addresses, and those of an IAM user with its key and its policy. */
  private static List<String> withUser(String user, String... others) {
    return Stream.concat(
            Stream.of("user", "access_key", "policy", "user_policy_attachment")
                .map(it -> "aws_iam_" + it + "." + user),
            Stream.of(others))
        .toList();
  }

  @Test
  void aTopicKeepsItsPolicyAndIsInTheDefaultRegion() {
    var run =
        tree.importing(
            """
            - provider: sns
              identifier: news
              region: eu-west-1
              fifo_topic: true
              inline_policy:
                Statement:
                - {Effect: Allow, Principal: {AWS: '444455556666'}, Action: 'sns:Publish', Resource: 'arn:aws:sns:us-east-1:111122223333:news.fifo'}
              subscriptions: [{protocol: email, endpoint: a@example.com}, {protocol: sms, endpoint: '+1555'}]
            """);
    run.assertSpec(
        "topic/news",
        "{name: news.fifo, fifo: true, region: us-east-1, tags: ~, statements: [{effect: Allow, principals: ['444455556666'], actions: ['sns:Publish']}]}");
    assertThat(run.keys("topic/news", "news-sns"))
        .containsExactly("aws_region", "endpoint=https://sns.{{ aws_region }}.amazonaws.com");
    assertThat(run.removed())
        .containsExactly(
            "aws_sns_topic.news",
            "aws_sns_topic_subscription.news_email_aws_sns_topic_subscription_1",
            "aws_sns_topic_subscription.news_sms_aws_sns_topic_subscription_2");
    assertThat(run.err()).contains("subscriptions: stay in AWS", "region: had no effect");
  }

  @Test
  void aBucketsPolicyLogsAndEventsComeThrough() {
    tree.file(
        "q.yml",
        "sqs_policy: {Statement: [{Effect: Allow, Principal: {Service: s3.amazonaws.com}, Action: 'sqs:SendMessage', Resource: '*'}]}");
    var run =
        tree.importing(
            """
            - provider: s3
              identifier: logs
              bucket_policy:
                Statement:
                - {Effect: Allow, Principal: {Service: logging.s3.amazonaws.com}, Action: 's3:PutObject', Resource: 'arn:aws:s3:::logs/*'}
            - provider: s3
              identifier: files
              overrides: {s3_bucket_logging: {target_bucket_name: logs, target_prefix: a/}}
              event_notifications:
              - {destination_type: sqs, destination: work, event_type: ['s3:ObjectRemoved:*'], filter_prefix: in/}
            - {provider: sqs, identifier: work, specs: [{defaults: /q.yml, queues: [{key: Q, value: work}]}]}
            """);
    run.assertSpec(
        "bucket/logs",
        "statements: [{effect: Allow, principals: [logging.s3.amazonaws.com], actions: ['s3:PutObject']}]");
    run.assertSpec("bucket/files", "accessLogs: {bucket: logs, prefix: a/}");
    run.assertSpec(
        "queue/work", "subscriptions: [{bucket: files, events: [Removed], prefix: in/}]");
    assertThat(run.removed())
        .contains(
            "aws_s3_bucket_policy.logs",
            "aws_s3_bucket_logging.files-logging",
            "aws_s3_bucket_notification.files-event-notifications");
    assertThat(run.err())
        .containsPattern("to tighten: .*shop.yml:10: .*bucket_policy: .*lets a service act");
  }

  @Test
  void aBucketWithItsQueueHasOneIdentityAndAllowsNoPublic() {
    tree.file("b.yml", "{filter_suffix: .csv, visibility_timeout_seconds: 90}");
    var run =
        tree.importing(
            "- {provider: s3-sqs, identifier: box, defaults: /b.yml, kms_encryption: true}");
    assertThat(run.objects())
        .containsExactly("bucket/box", "resource/box-kms", "queue/box-sqs", "identity/box");
    run.assertSpec(
        "queue/box-sqs",
        "{visibilityTimeoutSeconds: 90, statements: ~, kmsKeyArn: ~, subscriptions: [{bucket: box, events: [Created], suffix: .csv}]}");
    run.assertSpec(
        "identity/box",
        "access: [{bucket: box, level: ReadWrite}, {queue: box-sqs, level: ReadWrite}]");
    assertThat(run.keys("bucket/box", "box-s3-sqs"))
        .containsExactly("bucket", "aws_region", "endpoint");
    assertThat(run.keys("queue/box-sqs", "box-s3-sqs")).containsExactly("box-sqs={{ url }}");
    assertThat(run.out()).doesNotContain("allowedPrincipals");
    assertThat(run.removed())
        .hasSize(13)
        .containsAll(
            withUser("box", "aws_s3_bucket.box", "aws_kms_key.box-kms", "aws_kms_alias.box-kms"))
        .containsAll(
            withUser("box-sqs", "aws_sqs_queue.box-sqs", "aws_s3_bucket_notification.box-sqs"));
  }

  @Test
  void aDistributionIsReleasedAndItsBucketMoves() {
    tree.file(
        "b.yml",
        "{get_object_enable_dirs: [pub], distribution_config: {logging_config: {bucket: b}}}");
    var run = tree.importing("- {provider: s3-cloudfront, identifier: site, defaults: /b.yml}");
    assertThat(run.objects()).containsExactly("bucket/site", "identity/site");
    assertThat(run.keys("bucket/site", "site-s3-cloudfront"))
        .containsExactly("bucket", "aws_region", "endpoint");
    assertThat(run.err()).contains("the tree lacks its id", "as they are now: distribution_domain");
    assertThat(run.removed())
        .containsExactlyInAnyOrderElementsOf(
            withUser(
                "site",
                "aws_s3_bucket.site",
                "aws_s3_bucket_policy.site",
                "aws_s3_bucket_acl.site",
                "aws_cloudfront_origin_access_identity.site",
                "aws_cloudfront_distribution.site"));
  }

  @Test
  void aRoleIsAdoptedWithItsServiceAccountAndPolicies() {
    var run =
        tree.importing(
            """
            - provider: aws-iam-role
              identifier: web
              assume_role: {Federated: 'arn:aws:iam::111122223333:oidc-provider/oidc.example.com'}
              assume_action: AssumeRoleWithWebIdentity
              assume_condition: {StringEquals: {'oidc.example.com:sub': 'system:serviceaccount:shop:app'}}
              max_session_duration: 7200
              policies: [ReadOnlyAccess]
              role_policy: {Statement: []}
              inline_policy: {Statement: [{Effect: Allow, Action: 'ses:SendEmail', Resource: '*'}]}
            """);
    run.assertSpec(
        "identity/web",
        """
        name: web
        adopt: true
        serviceAccount: app
        delivery: WebIdentity
        policies: ['arn:aws:iam::111122223333:policy/web', 'arn:aws:iam::aws:policy/ReadOnlyAccess']
        statements: [{effect: Allow, actions: ['ses:SendEmail'], resources: ['*']}]
        overrides: {max_session_duration: 7200}
        """);
    assertThat(run.keys("identity/web", "web-aws-iam-role"))
        .containsExactly("role_arn={{ role-arn }}");
    assertThat(run.removed())
        .containsExactly(
            "aws_iam_role.web",
            "aws_iam_policy.web",
            "aws_iam_role_policy_attachment.web",
            "aws_iam_role_policy_attachment.web-ReadOnlyAccess");
  }

  @Test
  void anAccountWithoutAnIdPutsNoMadeUpOneInAManifest() {
    tree.file("account.yml", "{name: acme, resourcesDefaultRegion: us-east-1}");
    var run =
        tree.importing(
            """
            - {provider: aws-iam-role, identifier: r, assume_role: {Service: [lambda.amazonaws.com]}, role_policy: {Statement: []}}
            - {provider: s3-sqs, identifier: box, kms_encryption: true}
            """);
    assertThat(run.objects()).contains("identity/r", "queue/box-sqs");
    assertThat(run.out()).doesNotContain("000000000000");
  }

  @Test
  void aUserBecomesANewIdentityWithTheSameRights() {
    var run =
        tree.importing(
            """
            - provider: aws-iam-service-account
              identifier: bot
              policies: [ReadOnlyAccess]
              variables: {bucket: files}
              user_policy:
                Statement:
                - {Effect: Allow, Action: 's3:GetObject', Resource: 'arn:aws:s3:::${bucket}/*'}
                - {Effect: Deny, Action: 's3:*', Resource: '*', Condition: {Bool: {'aws:SecureTransport': false}}}
            - {provider: secrets-manager-service-account, identifier: reader, secrets_prefix: shop, output_resource_name: s}
            """);
    run.assertSpec(
        "identity/bot",
        """
        adopt: ~
        policies: ['arn:aws:iam::aws:policy/ReadOnlyAccess']
        statements:
        - {effect: Allow, actions: ['s3:GetObject'], resources: ['arn:aws:s3:::files/*']}
        - {effect: Deny, actions: ['s3:*'], resources: ['*'], conditions: [{test: Bool, key: 'aws:SecureTransport', values: [false]}]}
        """);
    assertThat(run.spec("identity/reader").at("/statements/1/resources/0").asText())
        .isEqualTo("arn:aws:secretsmanager:*:*:secret:shop/*");
    assertThat(run.keys("identity/bot", "bot-aws-iam-service-account")).containsExactly("role-arn");
    assertThat(run.keys("identity/reader", "s")).containsExactly("role-arn");
    assertThat(run.removed())
        .hasSize(9)
        .containsAll(withUser("bot", "aws_iam_user_policy_attachment.bot-ReadOnlyAccess"))
        .containsAll(withUser("reader"));
  }

  @Test
  void tablesShareTheOldSecret() {
    tree.file(
        "t.yml",
        """
        billing_mode: PAY_PER_REQUEST
        hash_key: id
        attributes: [{name: id, type: N}, {name: owner, type: S}]
        global_secondary_index: [{name: by-owner, hash_key: owner, projection_type: ALL}]
        ttl: {enabled: true, attribute_name: until}
        """);
    tree.file(
        "odd.yml",
        """
        billing_mode: PAY_PER_REQUEST
        hash_key: id
        attributes: [{name: id, type: S}]
        global_secondary_index: [{name: i, hash_key: id, projection_type: ALL, warm_throughput: {a: 1}}]
        """);
    var run =
        tree.importing(
            """
            - provider: dynamodb
              identifier: data
              specs:
              - {defaults: /t.yml, tables: [{key: CARTS, value: Carts}]}
              - {defaults: /odd.yml, tables: [{key: table, value: odd}]}
            """);
    run.assertSpec(
        "resource/carts",
        "{name: Carts, recipe: dynamodb-table, inputs: {hash_key: id, attribute_types: {id: N}, indexes: {by-owner: {hash_key: owner}}, ttl_attribute: until}}");
    run.assertSpec("resource/odd", "inputs: {hash_key: id}");
    run.assertSpec(
        "identity/data",
        "access: [{resource: carts, level: ReadWrite}, {resource: odd, level: ReadWrite}]");
    assertThat(run.keys("resource/carts", "data-dynamodb"))
        .containsExactly(
            "aws_region",
            "endpoint=https://dynamodb.{{ aws_region }}.amazonaws.com",
            "CARTS={{ table }}");
    assertThat(run.keys("resource/odd", "data-dynamodb")).containsExactly("table");
    assertThat(run.removed())
        .containsExactlyInAnyOrderElementsOf(
            withUser("data", "aws_dynamodb_table.Carts", "aws_dynamodb_table.odd"));
  }

  @Test
  void aRepositoryKeepsItsMutableTags() {
    var run = tree.importing("- {provider: ecr, identifier: images, region: eu-west-1}");
    run.assertSpec(
        "resource/images",
        "{recipe: ecr-repository, region: eu-west-1, inputs: {mutable_tags: true}}");
    assertThat(run.keys("resource/images", "images-ecr")).containsExactly("url", "aws_region");
    assertThat(run.removed())
        .containsExactlyInAnyOrderElementsOf(withUser("images", "aws_ecr_repository.images"));
  }

  @Test
  void aKeyIsNamedByWhatItEncrypts() {
    tree.file("q.yml", "kms_master_key_id: main");
    var run =
        tree.importing(
            """
            - {provider: kms, identifier: main}
            - {provider: rds, identifier: d, overrides: {storage_encrypted: true, kms_key_id: main}}
            - {provider: sqs, identifier: q, specs: [{defaults: /q.yml, queues: [{key: Q, value: q}]}]}
            """);
    run.assertSpec("resource/main", "{name: main, recipe: kms-key}");
    run.assertSpec("database/d", "{kmsKey: resource/main, kmsKeyArn: ~}");
    run.assertSpec("queue/q", "{kmsKey: resource/main, kmsKeyArn: ~}");
    assertThat(run.keys("resource/main", "main-kms")).containsExactly("arn");
    assertThat(run.err()).contains("as they are now: key_id");
    assertThat(run.removed())
        .startsWith("aws_kms_key.main", "aws_kms_alias.main", "aws_db_instance.d");
  }

  @Test
  void aLogGroupKeepsThePipelinesRetention() {
    var run = tree.importing("- {provider: cloudwatch, identifier: app, es_identifier: search}");
    run.assertSpec("resource/app", "{recipe: log-group, inputs: {days: 14}}");
    run.assertSpec("identity/app", "access: [{resource: app, level: Write}]");
    assertThat(run.keys("resource/app", "app-cloudwatch"))
        .containsExactly("log_group_name={{ name }}", "aws_region");
    assertThat(run.removed())
        .containsExactlyInAnyOrderElementsOf(
            withUser(
                "app",
                "aws_cloudwatch_log_group.app",
                "aws_iam_role.app-lambda-execution-role",
                "aws_iam_role_policy.app-lambda-execution-policy",
                "aws_lambda_function.app-lambda",
                "aws_lambda_permission.app-lambda",
                "aws_cloudwatch_log_subscription_filter.app-lambda"));
  }

  @Test
  void aStreamMovesWithTheDomainThatItFeeds() {
    tree.file("k.yml", "{name: unused, shard_count: 2, retention_period: 48}");
    tree.file(
        "es.yml",
        """
        elasticsearch_version: OpenSearch_2.10
        ebs_options: {ebs_enabled: true, volume_size: 50}
        cluster_config: {instance_type: r6g.large.elasticsearch, instance_count: 3}
        auth: {admin_user_credentials: {path: a, field: all}}
        """);
    var run =
        tree.importing(
            """
            - {provider: kinesis, identifier: taps, defaults: /k.yml, es_identifier: find, policy: {Statement: []}}
            - {provider: elasticsearch, identifier: find, defaults: /es.yml, publish_log_types: [INDEX_SLOW_LOGS]}
            """);
    run.assertSpec(
        "resource/taps",
        "{name: taps, recipe: kinesis-stream, inputs: {retention_hours: 48, shards: 2}}");
    run.assertSpec(
        "resource/find",
        "{recipe: opensearch-domain, inputs: {engine_version: 2.10, instance_type: r6g.large.search, instances: 3, volume_gib: 50}}");
    run.assertSpec(
        "resource/find-index-slow-logs",
        "{name: OpenSearchService/find/index_slow_logs, inputs: {days: 90}}");
    assertThat(run.keys("resource/taps", "taps-kinesis"))
        .containsExactly("stream_name={{ stream }}", "aws_region");
    assertThat(run.keys("resource/find", "find-elasticsearch"))
        .containsExactly("arn", "domain_name={{ name }}", "endpoint={{ uri }}");
    assertThat(run.keys("resource/find-index-slow-logs", "find-elasticsearch"))
        .containsExactly(
            "cloudwatch_log_group_index_slow_logs_arn={{ arn }}",
            "cloudwatch_log_group_index_slow_logs_name={{ name }}");
    assertThat(run.removed())
        .containsExactlyInAnyOrderElementsOf(
            withUser(
                "taps",
                "aws_kinesis_stream.taps",
                "aws_kinesis_resource_policy.taps-policy",
                "aws_iam_role.taps-lambda-execution-role",
                "aws_iam_policy.taps-lambda-execution-policy",
                "aws_iam_role_policy_attachment.taps-lambda-execution-policy",
                "aws_iam_role_policy_attachment.taps-lambda-secretsmanager-policy",
                "aws_lambda_function.taps-lambda",
                "aws_lambda_event_source_mapping.taps-lambda",
                "aws_elasticsearch_domain.find",
                "aws_iam_service_linked_role.elasticsearch",
                "aws_cloudwatch_log_group.OpenSearchService-find-index_slow_logs",
                "aws_cloudwatch_log_resource_policy.es_log_publishing_resource_policy",
                "aws_secretsmanager_secret.qrtf-es-find",
                "aws_secretsmanager_secret_version.qrtf-es-find",
                "aws_iam_policy.qrtf-es-find"));
  }

  @Test
  void aSecretMovesOnceItMayStopFollowingVault() {
    var entry = "- {provider: secrets-manager, identifier: token, secret: {path: a, field: all}}";
    assertThat(tree.importing(entry).objects()).isEmpty();
    var run = tree.importing(entry, "--accept-changes");
    run.assertSpec("resource/token", "{recipe: secret, inputs: ~, tags: ~}");
    assertThat(run.keys("resource/token", "token-secrets-manager")).containsExactly("arn");
    assertThat(run.removed())
        .containsExactly(
            "aws_secretsmanager_secret.token", "aws_secretsmanager_secret_version.token");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      provider: ecr, public: true | public: the Recipe ecr-repository takes only private
      provider: ecr, mirror: {$ref: /m.yml} | mirror: ends with the entry
      provider: kms, overrides: {is_enabled: false} | is disabled
      provider: aws-iam-service-account, aws_infrastructure_access: {assume_role: r} | would not trust an Identity
      provider: aws-iam-service-account, user_policy: {Statement: {Effect: Deny, NotAction: a}} | user_policy: has NotAction
      provider: aws-iam-service-account, user_policy: {Statement: {Resource: '$${aws:username}'}} | has a policy variable
      provider: aws-iam-role, assume_role: {Federated: f}, assume_condition: {StringEquals: {'o:sub': 'system:serviceaccount:x:y'}} | is for pods in x. Move the entry
      provider: route53-zone | no kind or built-in Recipe takes route53-zone
      """)
  void anEntryThatCannotMoveSaysWhy(String fields, String why) {
    var run = tree.importing("- {identifier: one, " + fields + "}");
    assertThat(run.exit()).as(run.err()).isZero();
    assertThat(run.objects()).isEmpty();
    assertThat(run.removed()).isEmpty();
    assertThat(run.err().lines()).anySatisfy(it -> assertThat(it).contains("shop.yml:8: ", why));
  }
}
