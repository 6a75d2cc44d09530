# A cluster with one SCRAM user.
resource "aws_msk_configuration" "events" {
  name              = "${local.prefix}settings"
  server_properties = "log.retention.hours = 72\nauto.create.topics.enable = true\n"
}

resource "aws_cloudwatch_log_group" "events" {
  name              = "${local.prefix}events-msk-broker-logs"
  retention_in_days = 14
}

resource "aws_msk_cluster" "events" {
  cluster_name           = "${local.prefix}events"
  kafka_version          = "3.6.0"
  number_of_broker_nodes = 3
  broker_node_group_info {
    instance_type   = "kafka.m5.large"
    client_subnets  = local.subnets
    security_groups = local.groups
    storage_info {
      ebs_storage_info { volume_size = 200 }
    }
  }
  configuration_info {
    arn      = aws_msk_configuration.events.arn
    revision = aws_msk_configuration.events.latest_revision
  }
  client_authentication {
    sasl { scram = true }
  }
  logging_info {
    broker_logs {
      cloudwatch_logs {
        enabled   = true
        log_group = aws_cloudwatch_log_group.events.name
      }
    }
  }
  open_monitoring {
    prometheus {
      jmx_exporter { enabled_in_broker = true }
    }
  }
}

resource "aws_kms_key" "users" {}

resource "aws_secretsmanager_secret" "billing" {
  name       = "AmazonMSK_${local.prefix}events-billing"
  kms_key_id = aws_kms_key.users.key_id
}

resource "aws_secretsmanager_secret_version" "billing" {
  secret_id     = aws_secretsmanager_secret.billing.arn
  secret_string = jsonencode({ username = "billing-app", password = local.password })
}

resource "aws_msk_scram_secret_association" "events" {
  cluster_arn     = aws_msk_cluster.events.arn
  secret_arn_list = [aws_secretsmanager_secret_version.billing.secret_id]
}
