# The Recipes that come with Chandler. Each has its module in recipes/NAME.tf.
#
#   spec      is a Recipe's spec, without module and namespaces.
#   role      is what the Account's role needs, and policy is the managed policy that gets it.
#   boundary  is what the permissions boundary must allow, so that spec.access works.
#
# A permission's resources are written without "arn:PARTITION:", and have the placeholders of PermissionScope. One with
# "granted" is repeated for each name of that type in the Account's allowedNames, which fills {granted}.
#
# The other kinds' permissions, which every Account's role has, already cover security groups, grants on keys, RDS's
# service-linked role and the search by tags.
#
# Resource addresses, inputs and output keys must not change from release to release.
name: aurora-cluster
description: An Aurora Serverless v2 cluster for PostgreSQL or MySQL, in the Account's network
spec:
  type: aurora
  maxNameLength: 48
  inputs: [engine, engine_version, database, instances, min_capacity, max_capacity, backup_retention_days, tighten]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs:
    arn: arn
    engine: engine
    host: host
    reader_host: reader_host
    port: port
    database: database
    admin_secret_arn: admin_secret_arn
    login_arn_prefix: login_arn_prefix
  holdsData: [aws_rds_cluster]
  lossy:
    - {resource: aws_rds_cluster, attribute: backup_retention_period, when: Decreases}
  imports:
    - {to: aws_rds_cluster.this, id: "{{ name }}", unprotect: true}
    - {to: aws_db_subnet_group.this, id: "{{ name }}"}
    - {to: "aws_rds_cluster_instance.this[0]", id: "{{ name }}-1"}
  adoption:
    imports:
      - {to: aws_rds_cluster.this, id: "{{ name }}", unprotect: true}
    omits:
      [aws_db_subnet_group.this, aws_rds_cluster_instance.this, aws_rds_cluster_parameter_group.this,
       aws_security_group.this, terraform_data.incarnation]
    values: {instances: 1}
    # A change of apply_immediately alone would have RDS make the cluster's pending changes at once.
    keeps:
      - resource: aws_rds_cluster.this
        arguments:
          [allocated_storage, apply_immediately, backtrack_window, copy_tags_to_snapshot, db_cluster_instance_class,
           db_cluster_parameter_group_name, db_instance_parameter_group_name, db_subnet_group_name, domain,
           domain_iam_role_name, enable_global_write_forwarding, enable_http_endpoint, enable_local_write_forwarding,
           enabled_cloudwatch_logs_exports, engine_mode, global_cluster_identifier, iops, manage_master_user_password,
           master_username, performance_insights_enabled, port, replication_source_identifier, scaling_configuration,
           "serverlessv2_scaling_configuration[0].seconds_until_auto_pause", storage_encrypted, vpc_security_group_ids]
      - {resource: aws_rds_cluster.this, arguments: [engine], unless: [engine]}
      - resource: aws_rds_cluster.this
        arguments: [allow_major_version_upgrade, engine_version]
        unless: [engine_version]
      - {resource: aws_rds_cluster.this, arguments: [database_name], unless: [database]}
      - {resource: aws_rds_cluster.this, arguments: [backup_retention_period], unless: [backup_retention_days]}
      - resource: aws_rds_cluster.this
        arguments: [serverlessv2_scaling_configuration]
        unless: [min_capacity, max_capacity]
      - resource: aws_rds_cluster.this
        arguments: ["serverlessv2_scaling_configuration[0].min_capacity"]
        unless: [min_capacity]
      - resource: aws_rds_cluster.this
        arguments: ["serverlessv2_scaling_configuration[0].max_capacity"]
        unless: [max_capacity]
      - resource: aws_rds_cluster.this
        arguments: [deletion_protection, iam_database_authentication_enabled]
        unless: [tighten]
  access:
    read:
      - {actions: [rds-db:connect], resources: ["{{ login_arn_prefix }}/reader"]}
    write:
      - {actions: [rds-db:connect], resources: ["{{ login_arn_prefix }}/writer"]}
      - {actions: [secretsmanager:GetSecretValue], resources: ["{{ admin_secret_arn }}"]}
policy: databases
destructive: [rds:DeleteDBCluster]
role:
  - actions: rds:DescribeDBClusterParameterGroups DescribeDBClusterParameters DescribeDBClusters
      DescribeDBInstances DescribeDBSubnetGroups DescribeGlobalClusters ListTagsForResource
    resources: ["*"]
  - actions: rds:AddTagsToResource CreateDBCluster CreateDBClusterParameterGroup CreateDBClusterSnapshot
      CreateDBInstance CreateDBSubnetGroup DeleteDBCluster DeleteDBClusterParameterGroup DeleteDBInstance
      DeleteDBSubnetGroup ModifyDBCluster ModifyDBClusterParameterGroup ModifyDBInstance ModifyDBSubnetGroup
      RebootDBInstance RemoveTagsFromResource ResetDBClusterParameterGroup
    resources:
      - rds:{region}:{account}:cluster:{lettered}
      - rds:{region}:{account}:cluster-pg:{lettered}
      - rds:{region}:{account}:cluster-snapshot:{lettered}
      - rds:{region}:{account}:db:{lettered}
      - rds:{region}:{account}:og:default*
      - rds:{region}:{account}:pg:default*
      - rds:{region}:{account}:subgrp:{lettered}
  # RDS makes the administrator's secret in the caller's name.
  - actions: secretsmanager:CreateSecret TagResource
    resources: ["secretsmanager:{region}:{account}:secret:rds!cluster-{any}"]
boundary:
  - actions: rds-db:connect
    resources: ["rds-db:{region}:{account}:dbuser:cluster-*/*"]
  - actions: secretsmanager:GetSecretValue
    resources: ["secretsmanager:{region}:{account}:secret:rds!cluster-{any}"]
    condition:
      operator: StringLike
      key: aws:ResourceTag/aws:rds:primaryDBClusterArn
      value: arn:{partition}:rds:{region}:{account}:cluster:{lettered}
---
name: cloudfront
description: A CloudFront distribution that serves a private Bucket over HTTPS
spec:
  inputs: [default_root_object, price_class]
  inputsFrom:
    origin:
      kinds: [Bucket]
      value: "{{ name }}.s3.{{ region }}.amazonaws.com"
      statements:
        - principals: [cloudfront.amazonaws.com]
          actions: [s3:GetObject]
          conditions: [{test: StringEquals, key: aws:SourceArn, values: ["{{ arn }}"]}]
  outputs: {arn: arn, host: host, id: id}
  # A new distribution has another host name, which breaks every link to the old one.
  holdsData: [aws_cloudfront_distribution]
  adoption:
    # A distribution has no name, so its id stands for one.
    imports:
      - {to: aws_cloudfront_distribution.this, id: "{{ name }}"}
    omits: [aws_cloudfront_origin_access_control.this, terraform_data.incarnation]
    values: {origin: kept.invalid}
    keeps:
      - resource: aws_cloudfront_distribution.this
        arguments:
          [aliases, anycast_ip_list_id, cache_tag_config, comment, connection_function_association,
           custom_error_response, default_cache_behavior, http_version, is_ipv6_enabled, logging_config,
           ordered_cache_behavior, origin, origin_group, restrictions, staging, viewer_certificate, viewer_mtls_config,
           web_acl_id]
      - {resource: aws_cloudfront_distribution.this, arguments: [default_root_object], unless: [default_root_object]}
      - {resource: aws_cloudfront_distribution.this, arguments: [price_class], unless: [price_class]}
  access:
    read:
      - actions: [cloudfront:GetDistribution, cloudfront:GetInvalidation, cloudfront:ListInvalidations]
        resources: ["{{ arn }}"]
    write:
      - {actions: [cloudfront:CreateInvalidation, cloudfront:GetInvalidation], resources: ["{{ arn }}"]}
destructive: [cloudfront:DeleteDistribution]
role:
  - actions: cloudfront:CreateDistribution CreateOriginAccessControl
    resources: ["*"]
  - actions: cloudfront:DeleteOriginAccessControl GetOriginAccessControl UpdateOriginAccessControl
    resources: ["cloudfront::{account}:origin-access-control/{any}"]
  - actions: cloudfront:GetDistribution ListTagsForResource
    resources: ["cloudfront::{account}:distribution/{any}"]
  # A distribution's ARN holds no name, so these are limited by the owner tag.
  - actions: cloudfront:TagResource
    resources: ["cloudfront::{account}:distribution/{any}"]
    condition: {operator: StringLike, key: aws:RequestTag/chandler.dev/owner, value: "{any}"}
  - actions: cloudfront:DeleteDistribution TagResource UntagResource UpdateDistribution
    resources: ["cloudfront::{account}:distribution/{any}"]
    condition: {operator: StringLike, key: aws:ResourceTag/chandler.dev/owner, value: "{any}"}
boundary:
  - actions: cloudfront:CreateInvalidation GetDistribution GetInvalidation ListInvalidations
    resources: ["cloudfront::{account}:distribution/{any}"]
    condition: {operator: StringLike, key: aws:ResourceTag/chandler.dev/owner, value: "{any}"}
---
name: dynamodb-table
description: An on-demand DynamoDB table with point-in-time recovery
spec:
  type: dynamodb
  inputs: [hash_key, range_key, attribute_types, indexes, ttl_attribute, ttl_enabled, tighten]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs: {table: name, arn: arn, kms_key_arn: kms_key_arn}
  holdsData: [aws_dynamodb_table]
  lossy:
    - {resource: aws_dynamodb_table, attribute: ttl.enabled, when: TurnsOn}
  imports:
    - {to: aws_dynamodb_table.this, id: "{{ name }}", unprotect: true}
  adoption:
    keeps:
      - resource: aws_dynamodb_table.this
        arguments:
          [billing_mode, global_table_witness, local_secondary_index, on_demand_throughput,
           "point_in_time_recovery[0].recovery_period_in_days", replica, stream_enabled, table_class, warm_throughput]
      - {resource: aws_dynamodb_table.this, arguments: [range_key], unless: [range_key]}
      - {resource: aws_dynamodb_table.this, arguments: [attribute, global_secondary_index], unless: [indexes]}
      - {resource: aws_dynamodb_table.this, arguments: [server_side_encryption], unless: [kms_key]}
      - resource: aws_dynamodb_table.this
        arguments: [deletion_protection_enabled, point_in_time_recovery]
        unless: [tighten]
  access:
    read:
      - actions: [dynamodb:DescribeTable, dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan]
        resources: ["{{ arn }}", "{{ arn }}/index/*"]
      - actions: [dynamodb:ConditionCheckItem]
        resources: ["{{ arn }}"]
      - actions: [kms:Decrypt]
        resources: ["{{ kms_key_arn }}"]
        conditions: [{test: StringLike, key: kms:ViaService, values: [dynamodb.*]}]
    write:
      - actions:
          [dynamodb:DescribeTable, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
        resources: ["{{ arn }}"]
      - actions: [kms:Decrypt]
        resources: ["{{ kms_key_arn }}"]
        conditions: [{test: StringLike, key: kms:ViaService, values: [dynamodb.*]}]
destructive: [dynamodb:DeleteTable]
role:
  # Chandler scans for one item before it deletes a table.
  - actions: dynamodb:CreateTable DeleteTable DescribeContinuousBackups DescribeTable DescribeTimeToLive
      ListTagsOfResource Scan TagResource UntagResource UpdateContinuousBackups UpdateTable UpdateTimeToLive
    resources: ["dynamodb:{region}:{account}:table/{lettered}"]
  - actions: kms:Decrypt
    resources: ["kms:{region}:{account}:key/{any}"]
    condition: {operator: StringLike, key: kms:ViaService, value: "dynamodb.{region}.amazonaws.com"}
boundary:
  - actions: dynamodb:BatchGetItem BatchWriteItem ConditionCheckItem DeleteItem DescribeTable GetItem PutItem Query
      Scan UpdateItem
    resources: ["dynamodb:{region}:{account}:table/{lettered}"]
  - actions: kms:Decrypt
    resources: ["*"]
    condition: {operator: StringLike, key: kms:ViaService, value: dynamodb.*}
---
name: ecr-repository
description: A private ECR repository whose tags cannot be moved, and whose images are scanned
spec:
  type: ecr
  inputs: [mutable_tags, expire_untagged_days, tighten]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs: {name: name, arn: arn, url: url}
  holdsData: [aws_ecr_repository]
  # A push can then overwrite a tagged image.
  lossy:
    - {resource: aws_ecr_repository, attribute: image_tag_mutability, when: Changes}
  imports:
    - {to: aws_ecr_repository.this, id: "{{ name }}"}
  adoption:
    settings:
      - {input: expire_untagged_days, found: {to: "aws_ecr_lifecycle_policy.this[0]", id: "{{ name }}"}}
    keeps:
      - {resource: aws_ecr_repository.this, arguments: [encryption_configuration], unless: [kms_key]}
      - resource: aws_ecr_repository.this
        arguments: [image_tag_mutability, image_tag_mutability_exclusion_filter]
        unless: [mutable_tags, tighten]
      - {resource: aws_ecr_repository.this, arguments: [image_scanning_configuration], unless: [tighten]}
  access:
    read:
      - {actions: [ecr:GetAuthorizationToken], resources: ["*"]}
      - actions:
          [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:DescribeImages, ecr:GetDownloadUrlForLayer, ecr:ListImages]
        resources: ["{{ arn }}"]
    write:
      - {actions: [ecr:GetAuthorizationToken], resources: ["*"]}
      - actions:
          [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:CompleteLayerUpload, ecr:InitiateLayerUpload,
           ecr:PutImage, ecr:UploadLayerPart]
        resources: ["{{ arn }}"]
destructive: [ecr:DeleteRepository]
role:
  - actions: ecr:CreateRepository DeleteLifecyclePolicy DeleteRepository DescribeRepositories GetLifecyclePolicy
      ListImages ListTagsForResource PutImageScanningConfiguration PutImageTagMutability PutLifecyclePolicy
      TagResource UntagResource
    resources: ["ecr:{region}:{account}:repository/{lettered}"]
boundary:
  - actions: ecr:GetAuthorizationToken
    resources: ["*"]
  - actions: ecr:BatchCheckLayerAvailability BatchGetImage CompleteLayerUpload DescribeImages GetDownloadUrlForLayer
      InitiateLayerUpload ListImages PutImage UploadLayerPart
    resources: ["ecr:{region}:{account}:repository/{lettered}"]
---
name: existing-secret
description: The value of a secret that is already in Secrets Manager, followed at each drift check
spec:
  type: secretsmanager
  inputs: [secret_name, json_key]
  existing:
    secret_name: {type: aws_secretsmanager_secret}
  outputs: {name: name, arn: arn, value: value, version: version}
  holdsData: []
  access:
    read:
      - {actions: [secretsmanager:DescribeSecret, secretsmanager:GetSecretValue], resources: ["{{ arn }}"]}
      - actions: [kms:Decrypt]
        resources: ["*"]
        conditions:
          - {test: StringLike, key: kms:ViaService, values: [secretsmanager.*]}
          - {test: StringEquals, key: kms:EncryptionContext:SecretARN, values: ["{{ arn }}"]}
role:
  - actions: secretsmanager:DescribeSecret GetResourcePolicy GetSecretValue
    resources: ["secretsmanager:{region}:{account}:secret:{granted}-??????"]
    granted: aws_secretsmanager_secret
  - actions: kms:Decrypt
    resources: ["kms:{region}:{account}:key/{any}"]
    condition: {operator: StringLike, key: kms:ViaService, value: "secretsmanager.{region}.amazonaws.com"}
boundary:
  - actions: secretsmanager:DescribeSecret GetSecretValue
    resources: ["secretsmanager:{region}:{account}:secret:{granted}-??????"]
    granted: aws_secretsmanager_secret
  - actions: kms:Decrypt
    resources: ["*"]
    condition: {operator: StringLike, key: kms:ViaService, value: secretsmanager.*}
---
name: kinesis-stream
description: An encrypted Kinesis data stream, on demand unless it is given shards
spec:
  type: kinesis
  inputs: [retention_hours, shards, tighten]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs: {stream: name, arn: arn, kms_key_arn: kms_key_arn}
  holdsData: [aws_kinesis_stream]
  lossy:
    - {resource: aws_kinesis_stream, attribute: retention_period, when: Decreases}
    # Records stay under the key that they were written with, and Identities lose the use of that key.
    - {resource: aws_kinesis_stream, attribute: kms_key_id, when: Changes}
  imports:
    - {to: aws_kinesis_stream.this, id: "{{ name }}"}
  adoption:
    keeps:
      - {resource: aws_kinesis_stream.this, arguments: [enforce_consumer_deletion, shard_level_metrics]}
      - {resource: aws_kinesis_stream.this, arguments: [retention_period], unless: [retention_hours]}
      - {resource: aws_kinesis_stream.this, arguments: [shard_count, stream_mode_details], unless: [shards]}
      - {resource: aws_kinesis_stream.this, arguments: [encryption_type, kms_key_id], unless: [kms_key, tighten]}
  access:
    read:
      - actions:
          [kinesis:DescribeStream, kinesis:DescribeStreamSummary, kinesis:GetRecords, kinesis:GetShardIterator,
           kinesis:ListShards]
        resources: ["{{ arn }}"]
      - actions: [kms:Decrypt]
        resources: ["{{ kms_key_arn }}"]
        conditions: [{test: StringLike, key: kms:ViaService, values: [kinesis.*]}]
    write:
      - actions: [kinesis:DescribeStreamSummary, kinesis:ListShards, kinesis:PutRecord, kinesis:PutRecords]
        resources: ["{{ arn }}"]
      - actions: [kms:GenerateDataKey]
        resources: ["{{ kms_key_arn }}"]
        conditions: [{test: StringLike, key: kms:ViaService, values: [kinesis.*]}]
destructive: [kinesis:DeleteStream]
role:
  - actions: kinesis:AddTagsToStream CreateStream DecreaseStreamRetentionPeriod DeleteStream DescribeStreamSummary
      IncreaseStreamRetentionPeriod ListTagsForStream RemoveTagsFromStream StartStreamEncryption
    resources: ["kinesis:{region}:{account}:stream/{lettered}"]
  # AWS authorizes this against the key as well as the stream.
  - actions: kinesis:StartStreamEncryption
    resources: ["kms:{region}:{account}:key/{any}"]
  # AWS's authorization reference gives these no resource type.
  - actions: kinesis:DescribeLimits DisableEnhancedMonitoring UpdateShardCount UpdateStreamMode
    resources: ["*"]
boundary:
  - actions: kinesis:DescribeStream DescribeStreamSummary GetRecords GetShardIterator ListShards PutRecord PutRecords
    resources: ["kinesis:{region}:{account}:stream/{lettered}"]
  - actions: kms:Decrypt GenerateDataKey
    resources: ["*"]
    condition: {operator: StringLike, key: kms:ViaService, value: kinesis.*}
---
name: kms-key
description: A KMS key that rotates each year, which other objects can name as their key
spec:
  type: kms
  inputs: [tighten, replace_policy]
  given: {policy_documents: PolicyDocuments}
  outputs: {arn: arn}
  holdsData: [aws_kms_key]
  lossy:
    - {resource: aws_kms_key, attribute: is_enabled, when: TurnsOff}
  imports:
    - {to: aws_kms_key.this, id: "alias/{{ name }}"}
    - {to: aws_kms_alias.this, id: "alias/{{ name }}"}
  adoption:
    keeps:
      - resource: aws_kms_key.this
        arguments:
          [bypass_policy_lockout_safety_check, custom_key_store_id, customer_master_key_spec, deletion_window_in_days,
           description, key_usage, xks_key_id]
      - {resource: aws_kms_key.this, arguments: [policy], unless: [replace_policy]}
      - {resource: aws_kms_key.this, arguments: [enable_key_rotation], unless: [tighten]}
  access:
    read:
      - {actions: [kms:Decrypt], resources: ["{{ arn }}"]}
    write:
      - {actions: [kms:Encrypt, kms:GenerateDataKey], resources: ["{{ arn }}"]}
destructive: [kms:ScheduleKeyDeletion]
role:
  # A key's ARN holds no name, so these are limited by the owner tag.
  - actions: kms:CreateKey TagResource
    resources: ["*"]
    condition: {operator: StringLike, key: aws:RequestTag/chandler.dev/owner, value: "{any}"}
  - actions: kms:DeleteAlias EnableKey PutKeyPolicy ScheduleKeyDeletion TagResource UntagResource UpdateAlias
      UpdateKeyDescription
    resources: ["kms:{region}:{account}:key/{any}"]
    condition: {operator: StringLike, key: aws:ResourceTag/chandler.dev/owner, value: "{any}"}
  # These come right after a key's creation, and its tags can take minutes to affect authorization.
  - actions: kms:CreateAlias DescribeKey EnableKeyRotation GetKeyPolicy GetKeyRotationStatus ListResourceTags
    resources: ["kms:{region}:{account}:key/{any}"]
  - actions: kms:CreateAlias DeleteAlias UpdateAlias
    resources: ["kms:{region}:{account}:alias/{lettered}"]
  - actions: kms:ListAliases
    resources: ["*"]
boundary:
  - actions: kms:Decrypt Encrypt GenerateDataKey
    resources: ["kms:{region}:{account}:key/{any}"]
    condition: {operator: StringLike, key: aws:ResourceTag/chandler.dev/owner, value: "{any}"}
---
name: log-group
description: A CloudWatch log group, which keeps its events for 30 days by default
spec:
  inputs: [days]
  outputs: {name: name, arn: arn}
  holdsData: [aws_cloudwatch_log_group]
  lossy:
    - {resource: aws_cloudwatch_log_group, attribute: retention_in_days, when: Shortens}
  imports:
    - {to: aws_cloudwatch_log_group.this, id: "{{ name }}"}
  adoption:
    keeps:
      - {resource: aws_cloudwatch_log_group.this, arguments: [kms_key_id, skip_destroy]}
      - {resource: aws_cloudwatch_log_group.this, arguments: [retention_in_days], unless: [days]}
  access:
    read:
      - {actions: [logs:DescribeLogStreams, logs:FilterLogEvents, logs:GetLogEvents], resources: ["{{ arn }}:*"]}
    write:
      - {actions: [logs:CreateLogStream, logs:PutLogEvents], resources: ["{{ arn }}:*"]}
destructive: [logs:DeleteLogGroup]
role:
  - actions: logs:CreateLogGroup DeleteLogGroup DeleteRetentionPolicy DescribeLogStreams ListTagsForResource
      PutRetentionPolicy TagResource UntagResource
    resources: ["logs:{region}:{account}:log-group:{lettered}"]
  - actions: logs:DescribeLogGroups
    resources: ["*"]
boundary:
  - actions: logs:CreateLogStream DescribeLogStreams FilterLogEvents GetLogEvents PutLogEvents
    resources: ["logs:{region}:{account}:log-group:{lettered}"]
---
name: opensearch-domain
description: An encrypted OpenSearch domain in the Account's network, which takes signed requests
spec:
  type: opensearch
  maxNameLength: 28
  inputs: [engine_version, instance_type, instances, volume_gib, tighten]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs: {name: name, arn: arn, host: host, port: port, uri: uri}
  holdsData: [aws_opensearch_domain]
  lossy:
    - {resource: aws_opensearch_domain, attribute: cluster_config.instance_count, when: Decreases}
    - {resource: aws_opensearch_domain, attribute: ebs_options.volume_size, when: Decreases}
  imports:
    - {to: aws_opensearch_domain.this, id: "{{ name }}"}
  adoption:
    omits: [aws_security_group.this]
    keeps:
      - resource: aws_opensearch_domain.this
        arguments:
          [advanced_security_options, aiml_options, auto_tune_options, "cluster_config[0].cold_storage_options",
           "cluster_config[0].dedicated_master_count", "cluster_config[0].dedicated_master_enabled",
           "cluster_config[0].dedicated_master_type", "cluster_config[0].multi_az_with_standby_enabled",
           "cluster_config[0].node_options", "cluster_config[0].warm_count", "cluster_config[0].warm_enabled",
           "cluster_config[0].warm_type", "cluster_config[0].zone_awareness_config",
           "cluster_config[0].zone_awareness_enabled", cognito_options, deployment_strategy_options,
           "domain_endpoint_options[0].custom_endpoint", "domain_endpoint_options[0].custom_endpoint_certificate_arn",
           "domain_endpoint_options[0].custom_endpoint_enabled", "ebs_options[0].ebs_enabled",
           "ebs_options[0].volume_type", identity_center_options, log_publishing_options, off_peak_window_options,
           snapshot_options, software_update_options, vpc_options]
      - {resource: aws_opensearch_domain.this, arguments: [engine_version], unless: [engine_version]}
      - {resource: aws_opensearch_domain.this, arguments: ["cluster_config[0].instance_type"], unless: [instance_type]}
      - {resource: aws_opensearch_domain.this, arguments: ["cluster_config[0].instance_count"], unless: [instances]}
      - {resource: aws_opensearch_domain.this, arguments: [ebs_options], unless: [volume_gib]}
      - {resource: aws_opensearch_domain.this, arguments: [encrypt_at_rest], unless: [kms_key, tighten]}
      - resource: aws_opensearch_domain.this
        arguments: [domain_endpoint_options, node_to_node_encryption]
        unless: [tighten]
  access:
    read:
      - {actions: [es:ESHttpGet, es:ESHttpHead], resources: ["{{ arn }}/*"]}
      # Clients send their searches with POST.
      - actions: [es:ESHttpPost]
        resources:
          ["{{ arn }}/_search", "{{ arn }}/_msearch", "{{ arn }}/*/_search", "{{ arn }}/*/_msearch",
           "{{ arn }}/*/_count"]
      # Those patterns also fit paths that write, such as that of a document or a template named _search.
      - effect: Deny
        actions: [es:ESHttpPost]
        resources:
          ["{{ arn }}/*/*/_search", "{{ arn }}/*/*/_msearch", "{{ arn }}/*/*/_count", "{{ arn }}/_*/_search",
           "{{ arn }}/_*/_msearch", "{{ arn }}/_*/_count"]
    write:
      - actions: [es:ESHttpDelete, es:ESHttpHead, es:ESHttpPatch, es:ESHttpPost, es:ESHttpPut]
        resources: ["{{ arn }}/*"]
policy: databases
destructive: [es:DeleteDomain]
role:
  - actions: es:AddTags CreateDomain DeleteDomain DescribeDomain DescribeDomainConfig GetCompatibleVersions
      GetUpgradeStatus ListTags RemoveTags UpdateDomainConfig UpgradeDomain
    resources: ["es:{region}:{account}:domain/{lettered}"]
  - actions: iam:CreateServiceLinkedRole
    resources:
      - iam::{account}:role/aws-service-role/opensearchservice.amazonaws.com/AWSServiceRoleForAmazonOpenSearchService
    condition: {operator: StringEquals, key: iam:AWSServiceName, value: opensearchservice.amazonaws.com}
boundary:
  - actions: es:ESHttpDelete ESHttpGet ESHttpHead ESHttpPatch ESHttpPost ESHttpPut
    resources: ["es:{region}:{account}:domain/{lettered}"]
---
name: secret
description: A secret in Secrets Manager, either empty or with a random value that is in no state
spec:
  type: secretsmanager
  inputs: [random_length]
  inputsFrom:
    kms_key: {kinds: [Resource], recipes: [kms-key]}
  outputs: {name: name, arn: arn, kms_key_arn: kms_key_arn}
  holdsData: [aws_secretsmanager_secret]
  # Older versions stay under the key that they were written with, and Identities lose the use of that key.
  lossy:
    - {resource: aws_secretsmanager_secret, attribute: kms_key_id, when: Changes}
  imports:
    - {to: aws_secretsmanager_secret.this, id: "{{ name }}"}
  adoption:
    # recovery_window_in_days is not kept: an import leaves it unset, and a deletion could then not be undone.
    keeps:
      - {resource: aws_secretsmanager_secret.this, arguments: [description, force_overwrite_replica_secret, replica]}
      - {resource: aws_secretsmanager_secret.this, arguments: [kms_key_id], unless: [kms_key]}
  access:
    read:
      - {actions: [secretsmanager:DescribeSecret, secretsmanager:GetSecretValue], resources: ["{{ arn }}"]}
      - actions: [kms:Decrypt]
        resources: ["{{ kms_key_arn }}"]
        conditions:
          - {test: StringLike, key: kms:ViaService, values: [secretsmanager.*]}
    write:
      - {actions: [secretsmanager:DescribeSecret, secretsmanager:PutSecretValue], resources: ["{{ arn }}"]}
      - actions: [kms:Decrypt, kms:GenerateDataKey]
        resources: ["{{ kms_key_arn }}"]
        conditions:
          - {test: StringLike, key: kms:ViaService, values: [secretsmanager.*]}
destructive: [secretsmanager:DeleteSecret]
role:
  - actions: secretsmanager:CreateSecret DeleteSecret DescribeSecret GetResourcePolicy GetSecretValue
      ListSecretVersionIds PutSecretValue TagResource UntagResource UpdateSecret UpdateSecretVersionStage
    resources: ["secretsmanager:{region}:{account}:secret:{lettered}"]
  - actions: secretsmanager:GetRandomPassword
    resources: ["*"]
  - actions: kms:Decrypt Encrypt GenerateDataKey
    resources: ["kms:{region}:{account}:key/{any}"]
    condition: {operator: StringLike, key: kms:ViaService, value: "secretsmanager.{region}.amazonaws.com"}
boundary:
  - actions: secretsmanager:DescribeSecret GetSecretValue PutSecretValue
    resources: ["secretsmanager:{region}:{account}:secret:{lettered}"]
  - actions: kms:Decrypt GenerateDataKey
    resources: ["*"]
    condition: {operator: StringLike, key: kms:ViaService, value: secretsmanager.*}
