# What qontract-reconcile keeps for the entries of QontractTest, under its addresses and names.
# TEAM stands for the namespace of the test.
variable "endpoint" {}
variable "password" {}
variable "subnets" { type = list(string) }
variable "groups" { type = list(string) }

terraform {
  required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
}

provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
  endpoints {
    dynamodb       = var.endpoint
    ec2            = var.endpoint
    elasticache    = var.endpoint
    iam            = var.endpoint
    kafka          = var.endpoint
    kms            = var.endpoint
    logs           = var.endpoint
    rds            = var.endpoint
    s3             = var.endpoint
    s3control      = var.endpoint
    secretsmanager = var.endpoint
    sqs            = var.endpoint
    sts            = var.endpoint
  }
}

# The account's own, which no entry declares.
resource "aws_elasticache_subnet_group" "private" {
  name       = "TEAM"
  subnet_ids = var.subnets
}

resource "aws_db_subnet_group" "private" {
  name       = "TEAM"
  subnet_ids = var.subnets
}

resource "aws_elasticache_parameter_group" "redis7-lru" {
  name   = "redis7-lru"
  family = "redis7"
  parameter {
    name  = "maxmemory-policy"
    value = "allkeys-lru"
  }
}

resource "aws_elasticache_replication_group" "TEAM-carts" {
  replication_group_id       = "TEAM-carts"
  description                = "Shopping carts"
  engine                     = "redis"
  engine_version             = "7.0"
  node_type                  = "cache.t4g.micro"
  num_cache_clusters         = 2
  automatic_failover_enabled = true
  at_rest_encryption_enabled = true
  transit_encryption_enabled = true
  auth_token                 = var.password
  parameter_group_name       = aws_elasticache_parameter_group.redis7-lru.name
  subnet_group_name          = aws_elasticache_subnet_group.private.name
  security_group_ids         = var.groups
}

resource "aws_db_instance" "TEAM-orders" {
  identifier                 = "TEAM-orders"
  engine                     = "postgres"
  engine_version             = "15.10"
  db_name                    = "orders"
  username                   = "postgres"
  password                   = var.password
  instance_class             = "db.t4g.medium"
  allocated_storage          = 20
  storage_type               = "gp3"
  auto_minor_version_upgrade = false
  backup_retention_period    = 7
  copy_tags_to_snapshot      = true
  db_subnet_group_name       = aws_db_subnet_group.private.name
  vpc_security_group_ids     = var.groups
}

resource "aws_db_instance" "TEAM-reports" {
  identifier                 = "TEAM-reports"
  replicate_source_db        = aws_db_instance.TEAM-orders.identifier
  instance_class             = "db.t4g.medium"
  storage_type               = "gp3"
  auto_minor_version_upgrade = false
  copy_tags_to_snapshot      = true
  vpc_security_group_ids     = var.groups
}

resource "aws_s3_bucket" "TEAM-uploads" {
  bucket = "TEAM-uploads"
}

resource "aws_sqs_queue" "TEAM-mail" {
  name = "TEAM-mail"
}

resource "aws_s3_bucket" "TEAM-inbox" {
  bucket = "TEAM-inbox"
}

resource "aws_sqs_queue" "TEAM-inbox-sqs" {
  name = "TEAM-inbox-sqs"
  policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Principal = "*"
      Action    = "sqs:SendMessage"
      Resource  = "arn:aws:sqs:*:*:TEAM-inbox-sqs"
      Condition = { ArnEquals = { "aws:SourceArn" = aws_s3_bucket.TEAM-inbox.arn } }
    }]
  })
}

resource "aws_s3_bucket_notification" "TEAM-inbox-sqs" {
  bucket = aws_s3_bucket.TEAM-inbox.id
  queue {
    id        = "TEAM-inbox-sqs"
    queue_arn = aws_sqs_queue.TEAM-inbox-sqs.arn
    events    = ["s3:ObjectCreated:*"]
  }
}

resource "aws_dynamodb_table" "TEAM-coupons" {
  name         = "TEAM-coupons"
  billing_mode = "PAY_PER_REQUEST"
  hash_key     = "code"
  attribute {
    name = "code"
    type = "S"
  }
}

resource "aws_iam_role" "TEAM-worker" {
  name = "TEAM-worker"
  assume_role_policy = jsonencode({
    Version = "2012-10-17"
    Statement = [{
      Effect    = "Allow"
      Action    = "sts:AssumeRole"
      Principal = { AWS = ["arn:aws:iam::444455556666:root"] }
      Condition = { StringEquals = { "sts:ExternalId" = "x" } }
    }]
  })
}

resource "aws_msk_configuration" "TEAM-events-3-6-0" {
  name              = "TEAM-events-3-6-0"
  kafka_versions    = ["3.6.0"]
  server_properties = "log.retention.hours = 72\nauto.create.topics.enable = false\n"
}

resource "aws_cloudwatch_log_group" "TEAM-events" {
  name              = "TEAM-events-msk-broker-logs"
  retention_in_days = 14
}

resource "aws_msk_cluster" "TEAM-events" {
  cluster_name           = "TEAM-events"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 3
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = var.subnets
    security_groups = var.groups
    storage_info {
      ebs_storage_info { volume_size = 200 }
    }
  }
  configuration_info {
    arn      = aws_msk_configuration.TEAM-events-3-6-0.arn
    revision = aws_msk_configuration.TEAM-events-3-6-0.latest_revision
  }
  client_authentication {
    sasl { scram = true }
  }
  logging_info {
    broker_logs {
      cloudwatch_logs {
        enabled   = true
        log_group = aws_cloudwatch_log_group.TEAM-events.name
      }
    }
  }
  open_monitoring {
    prometheus {
      jmx_exporter { enabled_in_broker = true }
    }
  }
}

resource "aws_kms_key" "TEAM-events" {}

resource "aws_kms_alias" "TEAM-events" {
  name          = "alias/TEAM-events-msk-scram"
  target_key_id = aws_kms_key.TEAM-events.key_id
}

resource "aws_secretsmanager_secret" "AmazonMSK_TEAM-events-billing" {
  name       = "AmazonMSK_TEAM-events-billing"
  kms_key_id = aws_kms_key.TEAM-events.arn
}

resource "aws_secretsmanager_secret_version" "AmazonMSK_TEAM-events-billing" {
  secret_id     = aws_secretsmanager_secret.AmazonMSK_TEAM-events-billing.arn
  secret_string = jsonencode({ username = "billing", password = var.password })
}

resource "aws_msk_scram_secret_association" "TEAM-events" {
  cluster_arn     = aws_msk_cluster.TEAM-events.arn
  secret_arn_list = [aws_secretsmanager_secret_version.AmazonMSK_TEAM-events-billing.secret_id]
}
