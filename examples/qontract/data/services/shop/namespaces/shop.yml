---
$schema: /openshift/namespace-1.yml
name: shop
description: The storefront
cluster: {$ref: /openshift/prod-1/cluster.yml}
app: {$ref: /services/shop/app.yml}
environment: {$ref: /products/store/production.yml}

managedExternalResources: true
externalResources:
- provider: aws
  provisioner: {$ref: /aws/acme-prod/account.yml}
  resources:
  - provider: elasticache
    identifier: cart-cache
    defaults: /terraform/redis.yml
    parameter_group: /terraform/redis-parameters.yml
    overrides: {node_type: cache.t4g.small}
    output_resource_name: cart-redis
    annotations: {team: checkout}

  - provider: elasticache
    identifier: sessions
    region: eu-west-1
    defaults: /terraform/redis-sharded.yml

  - provider: rds
    identifier: orders
    defaults: /terraform/postgres.yml
    parameter_group: /terraform/postgres-parameters.yml
    overrides: {name: orders, allocated_storage: 100}
    enhanced_monitoring: true
    ca_cert: {path: app-sre/rds/us-east-1, field: ca}
    data_classification: {loss_impact: medium}
    output_resource_name: orders-db

  - provider: rds
    identifier: orders-reports
    defaults: /terraform/postgres.yml
    parameter_group: /terraform/postgres-parameters.yml
    replica_source: orders

  - provider: s3
    identifier: acme-shop-uploads
    defaults: /terraform/bucket.yml
    output_resource_name: uploads

  - provider: s3
    identifier: acme-shop-pictures
    overrides: {acl: public-read}

  - provider: sqs
    identifier: shop-jobs
    specs:
    - defaults: /terraform/queue.yml
      queues:
      - {key: EMAIL_QUEUE_URL, value: shop_emails}
      - {key: INVOICE_QUEUE_URL, value: shop_invoices}
    - defaults: /terraform/queue-dead-letters.yml
      queues:
      - {key: FAILED_QUEUE_URL, value: shop_failed}

  - provider: sns
    identifier: shop-alerts
    defaults: /terraform/empty.yml
    subscriptions: [{protocol: email, endpoint: oncall@example.com}]

  - provider: dynamodb
    identifier: shop-tables
    specs:
    - defaults: /terraform/table.yml
      tables:
      - {key: COUPON_TABLE, value: shop-coupons}

  - provider: cloudwatch
    identifier: shop-logs
    defaults: /terraform/empty.yml

  - provider: acm
    identifier: shop-certificate
    domain: {domain_name: shop.example.com}

  - provider: rds
    identifier: wishlists
    defaults: /terraform/postgres.yml
    managed_by_erv2: true
