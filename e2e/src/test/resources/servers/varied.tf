# Less usual databases and caches.
resource "aws_kms_key" "data" {}

resource "aws_kms_alias" "data" {
  name          = "alias/${local.prefix}data"
  target_key_id = aws_kms_key.data.key_id
}

resource "aws_iam_role" "monitoring" {
  name = "${local.prefix}monitoring"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "monitoring.rds.amazonaws.com" } }]
  })
}

resource "aws_iam_role_policy_attachment" "monitoring" {
  role       = aws_iam_role.monitoring.name
  policy_arn = "arn:aws:iam::aws:policy/service-role/AmazonRDSEnhancedMonitoringRole"
}

resource "aws_db_instance" "mysql" {
  identifier                          = "${local.prefix}mysql"
  engine                              = "mysql"
  engine_version                      = "8.4"
  auto_minor_version_upgrade          = false
  instance_class                      = "db.m6g.large"
  allocated_storage                   = 200
  max_allocated_storage               = 1000
  storage_type                        = "io1"
  iops                                = 3000
  multi_az                            = true
  db_name                             = "shop"
  username                            = "owner"
  password                            = local.password
  storage_encrypted                   = true
  kms_key_id                          = aws_kms_key.data.arn
  backup_retention_period             = 3
  backup_window                       = "01:00-02:00"
  maintenance_window                  = "Sun:03:00-Sun:04:00"
  deletion_protection                 = true
  publicly_accessible                 = true
  copy_tags_to_snapshot               = true
  iam_database_authentication_enabled = true
  performance_insights_enabled        = true
  enabled_cloudwatch_logs_exports     = ["slowquery", "error"]
  monitoring_interval                 = 30
  monitoring_role_arn                 = aws_iam_role.monitoring.arn
  final_snapshot_identifier           = "${local.prefix}last"
  depends_on                          = [aws_iam_role_policy_attachment.monitoring]
}

resource "aws_db_instance" "source" {
  identifier              = "${local.prefix}source"
  engine                  = "postgres"
  instance_class          = "db.t4g.medium"
  allocated_storage       = 20
  max_allocated_storage   = 100
  username                = "owner"
  password                = local.password
  backup_retention_period = 1
}

# It does not grow by itself, although its source does.
resource "aws_db_instance" "replica" {
  identifier          = "${local.prefix}replica"
  replicate_source_db = aws_db_instance.source.identifier
  instance_class      = "db.t4g.small"
}

resource "aws_sns_topic" "alerts" {
  name = "${local.prefix}alerts"
}

resource "aws_elasticache_subnet_group" "shards" {
  name       = "${local.prefix}shards"
  subnet_ids = local.subnets
}

resource "aws_elasticache_parameter_group" "shards" {
  name   = "${local.prefix}shards"
  family = "valkey8"
  parameter {
    name  = "cluster-enabled"
    value = "yes"
  }
}

resource "aws_elasticache_replication_group" "shards" {
  replication_group_id       = "${local.prefix}shards"
  description                = "Sessions"
  engine                     = "valkey"
  engine_version             = "8.0"
  node_type                  = "cache.t4g.small"
  num_node_groups            = 2
  replicas_per_node_group    = 1
  automatic_failover_enabled = true
  auto_minor_version_upgrade = false
  snapshot_retention_limit   = 5
  notification_topic_arn     = aws_sns_topic.alerts.arn
  parameter_group_name       = aws_elasticache_parameter_group.shards.name
  subnet_group_name          = aws_elasticache_subnet_group.shards.name
}
