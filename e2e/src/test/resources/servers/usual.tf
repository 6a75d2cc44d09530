# A database and a cache as most teams have them.
resource "aws_security_group" "data" {
  name   = "${local.prefix}data"
  vpc_id = local.vpc
}

resource "aws_db_subnet_group" "orders" {
  name       = "${local.prefix}orders"
  subnet_ids = local.subnets
}

resource "aws_db_parameter_group" "orders" {
  name   = "${local.prefix}orders"
  family = "postgres17"
  parameter {
    name  = "log_min_duration_statement"
    value = "500"
  }
}

resource "aws_db_instance" "orders" {
  identifier                  = "${local.prefix}orders"
  engine                      = "postgres"
  engine_version              = "17"
  instance_class              = "db.m7g.large"
  allocated_storage           = 100
  max_allocated_storage       = 500
  storage_type                = "gp3"
  db_name                     = "orders"
  username                    = "owner"
  password                    = local.password
  storage_encrypted           = true
  backup_retention_period     = 30
  skip_final_snapshot         = true
  apply_immediately           = true
  allow_major_version_upgrade = true
  db_subnet_group_name        = aws_db_subnet_group.orders.name
  parameter_group_name        = aws_db_parameter_group.orders.name
  vpc_security_group_ids      = [aws_security_group.data.id]
  tags                        = { team = "shop" }
  timeouts { update = "2h" }
}

resource "aws_elasticache_subnet_group" "carts" {
  name       = "${local.prefix}carts"
  subnet_ids = local.subnets
}

resource "aws_elasticache_replication_group" "carts" {
  replication_group_id       = "${local.prefix}carts"
  description                = "Shopping carts"
  engine                     = "redis"
  engine_version             = "7.0"
  node_type                  = "cache.t4g.micro"
  num_cache_clusters         = 2
  automatic_failover_enabled = true
  transit_encryption_enabled = true
  auth_token                 = local.password
  apply_immediately          = true
  subnet_group_name          = aws_elasticache_subnet_group.carts.name
  security_group_ids         = [aws_security_group.data.id]
}
