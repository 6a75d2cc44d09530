# Written by: chandler kustomize-config
# List this file under configurations in a kustomization. Then namePrefix, nameSuffix and the
# hashes of generated Secrets and ConfigMaps follow the names in Chandler's objects.
nameReference:
  - kind: Account
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Bucket, path: spec/account}
      - {group: chandler.dev, kind: Queue, path: spec/account}
      - {group: chandler.dev, kind: Cache, path: spec/account}
      - {group: chandler.dev, kind: Database, path: spec/account}
      - {group: chandler.dev, kind: KafkaCluster, path: spec/account}
      - {group: chandler.dev, kind: KafkaUser, path: spec/account}
      - {group: chandler.dev, kind: Identity, path: spec/account}
      - {group: chandler.dev, kind: Addon, path: spec/account}
      - {group: chandler.dev, kind: Lakehouse, path: spec/account}
      - {group: chandler.dev, kind: Catalog, path: spec/account}
      - {group: chandler.dev, kind: Resource, path: spec/account}
      - {group: chandler.dev, kind: LogicalDatabase, path: spec/account}
      - {group: chandler.dev, kind: DatabaseUser, path: spec/account}
      - {group: chandler.dev, kind: Topic, path: spec/account}
  - kind: Addon
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Addon, path: spec/dependsOn}
  - kind: Bucket
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Bucket, path: spec/accessLogs/bucket}
      - {group: chandler.dev, kind: Bucket, path: spec/replication/bucket}
      - {group: chandler.dev, kind: Queue, path: spec/subscriptions/bucket}
      - {group: chandler.dev, kind: Identity, path: spec/access/bucket}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/bucket}
  - kind: ConfigMap
    version: v1
    fieldSpecs:
      - {group: chandler.dev, kind: Addon, path: spec/valuesFrom/configMap}
  - kind: Database
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Database, path: spec/replicaOf}
      - {group: chandler.dev, kind: Database, path: spec/restore/from}
      - {group: chandler.dev, kind: LogicalDatabase, path: spec/server}
  - kind: KafkaCluster
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: KafkaUser, path: spec/kafkaCluster}
      - {group: chandler.dev, kind: Identity, path: spec/access/kafkaCluster}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/kafkaCluster}
  - kind: Lakehouse
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Catalog, path: spec/lakehouse}
  - kind: LogicalDatabase
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Identity, path: spec/access/database}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/database}
      - {group: chandler.dev, kind: LogicalDatabase, path: spec/cloneOf}
      - {group: chandler.dev, kind: DatabaseUser, path: spec/database}
  - kind: Queue
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Queue, path: spec/deadLetter/queue}
      - {group: chandler.dev, kind: Identity, path: spec/access/queue}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/queue}
  - kind: Recipe
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Resource, path: spec/recipe}
  - kind: Resource
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Identity, path: spec/access/resource}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/resource}
  - kind: Secret
    version: v1
    fieldSpecs:
      - {group: chandler.dev, kind: Account, path: spec/providers/credentialsSecret}
      - {group: chandler.dev, kind: Bucket, path: spec/secret/name}
      - {group: chandler.dev, kind: Queue, path: spec/secret/name}
      - {group: chandler.dev, kind: Cache, path: spec/passwordSecret}
      - {group: chandler.dev, kind: Cache, path: spec/secret/name}
      - {group: chandler.dev, kind: Database, path: spec/passwordSecret}
      - {group: chandler.dev, kind: Database, path: spec/secret/name}
      - {group: chandler.dev, kind: KafkaCluster, path: spec/secret/name}
      - {group: chandler.dev, kind: KafkaUser, path: spec/passwordSecret}
      - {group: chandler.dev, kind: KafkaUser, path: spec/secret/name}
      - {group: chandler.dev, kind: Identity, path: spec/secret/name}
      - {group: chandler.dev, kind: Addon, path: spec/chart/credentials}
      - {group: chandler.dev, kind: Addon, path: spec/git/secret}
      - {group: chandler.dev, kind: Addon, path: spec/valuesFrom/secret}
      - {group: chandler.dev, kind: Lakehouse, path: spec/databricks}
      - {group: chandler.dev, kind: Catalog, path: spec/secret/name}
      - {group: chandler.dev, kind: Recipe, path: spec/module/credentialsSecret}
      - {group: chandler.dev, kind: Resource, path: spec/secret/name}
      - {group: chandler.dev, kind: Resource, path: spec/stateSecret/name}
      - {group: chandler.dev, kind: LogicalDatabase, path: spec/secret/name}
      - {group: chandler.dev, kind: LogicalDatabase, path: spec/serverSecret}
      - {group: chandler.dev, kind: DatabaseUser, path: spec/passwordSecret}
      - {group: chandler.dev, kind: DatabaseUser, path: spec/secret/name}
      - {group: chandler.dev, kind: Topic, path: spec/secret/name}
  - kind: ServiceAccount
    version: v1
    fieldSpecs:
      - {group: chandler.dev, kind: Identity, path: spec/serviceAccount}
      - {group: chandler.dev, kind: Identity, path: spec/serviceAccounts}
      - {group: chandler.dev, kind: Addon, path: spec/role/alsoFor/serviceAccount}
      - {group: chandler.dev, kind: Addon, path: spec/serviceAccount}
  - kind: Topic
    group: chandler.dev
    fieldSpecs:
      - {group: chandler.dev, kind: Queue, path: spec/subscriptions/topic}
      - {group: chandler.dev, kind: Identity, path: spec/access/topic}
      - {group: chandler.dev, kind: Addon, path: spec/role/access/topic}
