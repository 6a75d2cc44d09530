# The objects that GoldenTest renders, each after those that it refers to.
# "made" stands for the outputs that only the cloud would give.
kind: Account
name: default
spec:
  region: eu-west-1
  roleArn: arn:aws:iam::111122223333:role/chandler-account
  permissionsBoundary: arn:aws:iam::111122223333:policy/chandler-boundary
  namePrefix: acme
  tags: {team: platform}
  namespaces: {}
  clusters: [{name: prod, oidcIssuer: "https://oidc.example.com/id/A"}]
  network: {vpcId: vpc-0a1, subnetIds: [subnet-0a, subnet-0b, subnet-0c], clientSecurityGroupIds: [sg-0d]}
made:
  accountId: "111122223333"
  principal: arn:aws:iam::111122223333:role/chandler-account
  policies: ["*"]
  roles: ["*"]
  statements: [{actions: ["*"], resources: ["*"]}]
  principals: ["*", public]
---
kind: Preset
name: cache.small
spec: {defaults: {nodeType: cache.t4g.micro}, allow: [replicas]}
---
kind: Bucket
name: plain
spec: {}
---
kind: Bucket
name: full
spec:
  kmsKeyArn: arn:aws:kms:eu-west-1:111122223333:key/bucket
  tags: {app: shop}
  secret: {template: {location: "{{ uri }}/in"}}
  overrides: {request_payer: Requester}
---
kind: Queue
name: plain
spec: {}
---
kind: Queue
name: full
spec: {fifo: true, deadLetter: {}, kmsKeyArn: "arn:aws:kms:eu-west-1:111122223333:key/queue"}
---
kind: Cache
name: plain
spec: {}
made: {host: cache.example.com, port: 6379, tls: true, clustered: false, incarnation: one, createdWith: first}
---
kind: Cache
name: sharded
spec: {shards: 2, parameters: {timeout: "30"}}
made: {host: cache.example.com, port: 6379, tls: true, clustered: true, incarnation: one, createdWith: first}
---
kind: Database
name: plain
spec: {}
made: {host: db.example.com, port: 5432, engine: postgres, database: app, username: app, incarnation: one, requiresTls: true}
---
kind: Database
name: mysql
spec: {engine: mysql, engineVersion: "8.4", monitoringIntervalSeconds: 30}
made: {host: db.example.com, port: 3306, engine: mysql, database: app, username: app, incarnation: one, requiresTls: true}
---
kind: Database
name: replica
spec: {replicaOf: plain}
made: {host: replica.example.com, port: 5432, engine: postgres, database: app, username: app, incarnation: one, requiresTls: true}
---
kind: KafkaCluster
name: events
spec: {authentication: [IAM, SCRAM], serverProperties: {num.partitions: "6"}}
made:
  arn: arn:aws:kafka:eu-west-1:111122223333:cluster/events/1
  keyArn: arn:aws:kms:eu-west-1:111122223333:key/scram
  addresses: {bootstrap_brokers_sasl_iam: "b.example.com:9098", bootstrap_brokers_sasl_scram: "b.example.com:9096"}
---
kind: KafkaUser
name: billing
spec: {kafkaCluster: events, topics: [{prefix: billing., level: ReadWrite}]}
---
kind: Recipe
name: logs
spec:
  namespaces: {}
  inputs: [days]
  outputs: {name: name, arn: arn}
  imports: [{to: aws_cloudwatch_log_group.this, id: "{{ name }}"}]
  access:
    write: [{actions: ["logs:PutLogEvents"], resources: ["{{ arn }}:*"]}]
  module:
    files:
      main.tf: |
        variable "name" { type = string }
        variable "tags" { type = map(string) }
        variable "days" { type = number }
        resource "aws_cloudwatch_log_group" "this" {
          name              = var.name
          retention_in_days = var.days
          tags              = var.tags
        }
        output "name" { value = aws_cloudwatch_log_group.this.name }
        output "arn" { value = aws_cloudwatch_log_group.this.arn }
---
kind: Resource
name: audit
spec: {recipe: logs, inputs: {days: 90}}
made:
  made: {name: audit, arn: "arn:aws:logs:eu-west-1:111122223333:log-group:audit"}
---
kind: Identity
name: every-access
spec:
  access:
    - {resource: audit, level: Write}
    - {queue: full, level: ReadWrite}
    - {bucket: plain, level: Read}
    - {kafkaCluster: events, prefix: billing., level: ReadWrite}
    - {bucket: full, level: ReadWrite}
    - {queue: plain, level: Write}
  policies: ["arn:aws:iam::aws:policy/AmazonEC2ReadOnlyAccess"]
  statements: [{actions: ["ses:SendEmail"], resources: ["*"]}]
---
kind: Identity
name: pod-identity
spec: {delivery: PodIdentity}
---
kind: Identity
name: existing-role
spec: {delivery: Secret, roleArn: "arn:aws:iam::111122223333:role/legacy"}
---
kind: Lakehouse
name: default
spec: {admins: {groups: [platform-admins]}, namespaces: {}}
made:
  databricksAccountId: 00000000-0000-0000-0000-000000000000
  host: https://workspace.example.com
  vpcId: vpc-0a1
  subnetIds: [subnet-0a, subnet-0b]
  securityGroupId: sg-0e
---
kind: Catalog
name: events
spec:
  schemas: [{name: raw}]
  grants: [{principal: analysts, privileges: [USE_CATALOG, SELECT]}]
made: {principalId: "1234", clientId: golden-client, clientSecret: golden-secret}
---
kind: Addon
name: widget
spec:
  chart: {repository: "https://charts.example.com", name: widget, version: 1.0.0}
  values: {replicas: 2}
  monitoring: false
---
kind: Database
name: shared
spec: {sharedWith: {}, iamAuthentication: true}
made: {host: shared.example.com, port: 5432, engine: postgres, database: app, username: app, incarnation: db-ONE, requiresTls: true}
---
kind: Database
name: restored
spec: {restore: {from: plain, time: "2027-01-05T10:50:00+01:00"}}
made: {host: restored.example.com, port: 5432, engine: postgres, database: app, username: app, incarnation: two, requiresTls: true}
---
kind: LogicalDatabase
name: orders
spec: {server: shared, extensions: [pgcrypto]}
---
kind: LogicalDatabase
name: in-mysql
spec: {server: mysql}
---
kind: DatabaseUser
name: reports
spec: {database: orders}
---
kind: Identity
name: reader
spec: {delivery: Secret, access: [{database: orders, level: Read}]}
---
kind: Recipe
name: key
spec:
  namespaces: {}
  outputs: {arn: arn}
  given: {policy_documents: PolicyDocuments}
  module:
    files:
      main.tf: |
        variable "tags" { type = map(string) }
        variable "policy_documents" { type = list(string) }
        resource "aws_kms_key" "this" {
          tags   = var.tags
          policy = one(var.policy_documents)
        }
        output "arn" { value = aws_kms_key.this.arn }
---
kind: Resource
name: key
spec: {recipe: key}
made:
  made: {arn: "arn:aws:kms:eu-west-1:111122223333:key/team"}
---
kind: Topic
name: plain
spec: {}
---
kind: Topic
name: full
spec:
  fifo: true
  contentBasedDeduplication: true
  kmsKey: resource/key
  sharedWith: {matchLabels: {team: billing}}
  statements:
    - {principals: [events.amazonaws.com, "444455556666"], actions: ["sns:Publish"]}
  overrides: {display_name: Orders}
---
kind: Queue
name: subscribed
spec:
  kmsKey: resource/key
  subscriptions:
    - {topic: plain}
    - {topic: full, raw: true, filter: {type: [paid]}, filterOn: Body}
    - {bucket: plain, events: [Created, Removed], prefix: in/, suffix: .csv}
---
kind: Bucket
name: copies
spec: {region: eu-central-1, objectLock: {}, kmsKeyArn: "arn:aws:kms:eu-central-1:111122223333:key/copies"}
---
kind: Bucket
name: linked
spec:
  kmsKey: resource/key
  statements:
    - {principals: [o-abcdefghij], actions: ["s3:GetObject"], prefix: reports/}
    - {effect: Deny, principals: ["*"], actions: ["s3:DeleteBucket", "s3:DeleteObjectVersion"]}
  lifecycle:
    - {prefix: tmp/, expireAfterDays: 1}
    - {tags: {scratch: "yes"}, expireAfterDays: 7}
    - {largerThanBytes: 1048576, oldVersionTransitions: [{afterDays: 30, storageClass: GLACIER}]}
    - {prefix: raw/, tags: {a: b, c: d}, smallerThanBytes: 1024, expireAfterDays: 90}
  objectLock: {days: 30}
  accessLogs: {bucket: plain}
  replication: {bucket: copies, prefix: reports/, storageClass: STANDARD_IA, deleteMarkers: true}
---
kind: Bucket
name: public
spec:
  statements: [{principals: ["*"], actions: ["s3:GetObject", "s3:ListBucket"]}]
---
kind: Identity
name: trusting
spec:
  serviceAccounts: [app, hooks]
  trust:
    - {principal: "444455556666", conditions: [{test: StringEquals, key: "sts:ExternalId", values: [shop]}]}
    - {principal: lambda.amazonaws.com}
    - principal: arn:aws:iam::111122223333:oidc-provider/ci.example.com
      conditions: [{test: StringLike, key: "ci.example.com:sub", values: ["repo:acme/shop:*"]}]
  access:
    - {bucket: linked, prefix: reports/, level: ReadWrite}
    - {topic: full, level: ReadWrite}
    - {topic: plain, level: Write}
