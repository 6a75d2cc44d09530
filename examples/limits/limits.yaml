# Teams choose a database's size within limits, and development namespaces have a quota.
# Raise the Database's maxStorageGiB, and run: chandler validate -f examples/limits
apiVersion: chandler.dev/v1
kind: Preset
metadata:
  name: database.standard
spec:
  defaults:
    instanceClass: db.t4g.medium
  limits:
    storageGiB: {max: 500}
    maxStorageGiB: {max: 1000}
    instanceClass: {choices: ["db.t4g.*", db.m7g.large]}
    backupRetentionDays: {min: 7, max: 35}
---
apiVersion: chandler.dev/v1
kind: Account
metadata:
  name: development
spec:
  region: eu-west-1
  roleArn: arn:aws:iam::111122223333:role/chandler
  namespaces:
    matchLabels: {tier: dev}
  network:
    vpcId: vpc-0a1b2c3d
    subnetIds: [subnet-0a1, subnet-0b2, subnet-0c3]
    clientSecurityGroupIds: [sg-0d4]
  presets:
    Database: {default: standard}
  quotas:
    - namespaces:
        matchLabels: {tier: dev}
      max: {Database: 3, Database.storageGiB: 600, Cache.nodes: 6, KafkaCluster: 0}
---
apiVersion: v1
kind: Namespace
metadata:
  name: shop-dev
  labels: {tier: dev}
---
apiVersion: chandler.dev/v1
kind: Database
metadata:
  name: orders
  namespace: shop-dev
spec:
  account: development
  storageGiB: 100
  maxStorageGiB: 400
