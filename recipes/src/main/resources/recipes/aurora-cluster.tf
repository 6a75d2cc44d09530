variable "name" { type = string }
variable "tags" { type = map(string) }
variable "vpc_id" { type = string }
variable "subnet_ids" { type = list(string) }
variable "client_security_group_ids" { type = list(string) }

variable "kms_key" {
  description = "The key that encrypts the data. Default: a key of AWS."
  type        = string
  default     = null
}

variable "engine" {
  type    = string
  default = "postgresql"

  validation {
    condition     = contains(["postgresql", "mysql"], var.engine)
    error_message = "The engine is postgresql or mysql."
  }
}

variable "engine_version" {
  description = "The major version. AWS chooses and upgrades the minor one. Default: 17, or 8.0 for MySQL."
  type        = string
  default     = null

  validation {
    condition     = var.engine_version == null ? true : can(regex(var.engine == "mysql" ? "^[0-9]+[.][0-9]+$" : "^[0-9]+$", var.engine_version))
    error_message = "Give only the major version, such as 17 for PostgreSQL or 8.0 for MySQL."
  }
}

variable "database" {
  type    = string
  default = "app"

  validation {
    condition     = can(regex("^[A-Za-z][A-Za-z0-9_]{0,62}$", var.database))
    error_message = "A database's name has up to 63 letters, digits and underscores, with a letter first."
  }
}

variable "instances" {
  description = "One writes. The others read, and take over if it fails."
  type        = number
  default     = 1

  validation {
    condition     = contains(range(1, 17), var.instances)
    error_message = "A cluster has 1 to 16 instances."
  }
}

variable "min_capacity" {
  description = "In Aurora capacity units."
  type        = number
  default     = 0.5

  validation {
    condition     = var.min_capacity >= 0.5 && var.min_capacity <= var.max_capacity && var.min_capacity % 0.5 == 0
    error_message = "The least capacity is from 0.5 up to max_capacity, in steps of 0.5."
  }
}

variable "max_capacity" {
  description = "In Aurora capacity units."
  type        = number
  default     = 4

  validation {
    condition     = var.max_capacity >= 1 && var.max_capacity <= 256 && var.max_capacity % 0.5 == 0
    error_message = "The greatest capacity is from 1 to 256, in steps of 0.5."
  }
}

variable "backup_retention_days" {
  type    = number
  default = 7

  validation {
    condition     = contains(range(1, 36), var.backup_retention_days)
    error_message = "Aurora keeps backups for 1 to 35 days."
  }
}

variable "tighten" {
  description = "Gives an adopted cluster deletion protection and IAM logins. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

locals {
  is_mysql = var.engine == "mysql"
  major    = coalesce(var.engine_version, local.is_mysql ? "8.0" : "17")
  port     = local.is_mysql ? 3306 : 5432
  arn      = split(":", aws_rds_cluster.this.arn)
}

resource "aws_security_group" "this" {
  name        = var.name
  description = "Lets in the clients that the Account names"
  vpc_id      = var.vpc_id
  tags        = var.tags
  egress      = []

  ingress = length(var.client_security_group_ids) == 0 ? [] : [{
    description      = ""
    protocol         = "tcp"
    from_port        = local.port
    to_port          = local.port
    security_groups  = var.client_security_group_ids
    cidr_blocks      = []
    ipv6_cidr_blocks = []
    prefix_list_ids  = []
    self             = false
  }]
}

resource "aws_db_subnet_group" "this" {
  name       = var.name
  subnet_ids = var.subnet_ids
  tags       = var.tags
}

resource "aws_rds_cluster_parameter_group" "this" {
  name   = "${var.name}-${var.engine}${replace(local.major, ".", "")}"
  family = "aurora-${var.engine}${local.major}"
  tags   = var.tags

  # PostgreSQL requires TLS by default from 17 on. RDS ignores a write of a default, which would be planned for ever.
  dynamic "parameter" {
    for_each = local.is_mysql ? { require_secure_transport = "ON" } : tonumber(local.major) < 17 ? { "rds.force_ssl" = "1" } : {}
    content {
      name  = parameter.key
      value = parameter.value
    }
  }

  lifecycle {
    create_before_destroy = true
  }
}

# Its id tells the final snapshot of this cluster from that of an earlier one with the same name.
resource "terraform_data" "incarnation" {
  triggers_replace = [var.engine, var.database, var.kms_key]
}

# An adopted cluster has none of the resources above, hence each [*].
resource "aws_rds_cluster" "this" {
  cluster_identifier              = var.name
  engine                          = "aurora-${var.engine}"
  engine_version                  = local.major
  allow_major_version_upgrade     = true
  apply_immediately               = true
  database_name                   = var.database
  port                            = local.port
  db_subnet_group_name            = one(aws_db_subnet_group.this[*].id)
  db_cluster_parameter_group_name = one(aws_rds_cluster_parameter_group.this[*].id)
  vpc_security_group_ids          = aws_security_group.this[*].id
  tags                            = var.tags

  # RDS chooses the password, keeps it in Secrets Manager and rotates it, so it is in no state.
  master_username                     = "chandler"
  manage_master_user_password         = true
  iam_database_authentication_enabled = true

  storage_encrypted         = true
  kms_key_id                = var.kms_key
  backup_retention_period   = var.backup_retention_days
  delete_automated_backups  = false
  deletion_protection       = true
  final_snapshot_identifier = "${var.name}-final-${substr(coalesce(one(terraform_data.incarnation[*].id), "adopted"), 0, 8)}"

  serverlessv2_scaling_configuration {
    min_capacity = var.min_capacity
    max_capacity = var.max_capacity
  }
}

resource "aws_rds_cluster_instance" "this" {
  count               = var.instances
  identifier          = "${var.name}-${count.index + 1}"
  cluster_identifier  = aws_rds_cluster.this.id
  engine              = aws_rds_cluster.this.engine
  instance_class      = "db.serverless"
  publicly_accessible = false
  apply_immediately   = true
  tags                = var.tags
}

output "arn" { value = aws_rds_cluster.this.arn }
output "engine" { value = aws_rds_cluster.this.engine == "aurora-postgresql" ? "postgresql" : "mysql" }
output "host" { value = aws_rds_cluster.this.endpoint }
output "reader_host" { value = aws_rds_cluster.this.reader_endpoint }
output "port" { value = aws_rds_cluster.this.port }
output "database" { value = aws_rds_cluster.this.database_name }
output "admin_secret_arn" { value = one(aws_rds_cluster.this.master_user_secret[*].secret_arn) }

output "login_arn_prefix" {
  value = "arn:${local.arn[1]}:rds-db:${local.arn[3]}:${local.arn[4]}:dbuser:${aws_rds_cluster.this.cluster_resource_id}"
}
