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

variable "engine_version" {
  type    = string
  default = "2.19"

  validation {
    condition     = can(regex("^[0-9]+[.][0-9]+$", var.engine_version))
    error_message = "Give a version of OpenSearch, such as 2.19."
  }
}

variable "instance_type" {
  type    = string
  default = "t3.medium.search"
}

variable "instances" {
  description = "The data nodes. They are spread over up to three of the network's subnets."
  type        = number
  default     = 1

  validation {
    condition     = contains(range(1, 81), var.instances)
    error_message = "A domain has 1 to 80 data nodes."
  }
}

variable "volume_gib" {
  description = "The storage of each node."
  type        = number
  default     = 20

  validation {
    condition     = var.volume_gib >= 10 && var.volume_gib % 1 == 0
    error_message = "Give a whole number of GiB, from 10 up."
  }
}

variable "tighten" {
  description = "Gives an adopted domain encryption at rest and between nodes, and HTTPS alone. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

locals {
  zones = min(var.instances, length(var.subnet_ids), 3)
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
    from_port        = 443
    to_port          = 443
    security_groups  = var.client_security_group_ids
    cidr_blocks      = []
    ipv6_cidr_blocks = []
    prefix_list_ids  = []
    self             = false
  }]
}

# The domain has no policy of its own, so it takes only requests that an IAM policy of this account allows.
resource "aws_opensearch_domain" "this" {
  domain_name    = var.name
  engine_version = "OpenSearch_${var.engine_version}"
  tags           = var.tags

  cluster_config {
    instance_type          = var.instance_type
    instance_count         = var.instances
    zone_awareness_enabled = local.zones > 1

    dynamic "zone_awareness_config" {
      for_each = local.zones > 1 ? [local.zones] : []
      content {
        availability_zone_count = zone_awareness_config.value
      }
    }
  }

  ebs_options {
    ebs_enabled = true
    volume_type = "gp3"
    volume_size = var.volume_gib
  }

  vpc_options {
    subnet_ids         = slice(var.subnet_ids, 0, local.zones)
    security_group_ids = aws_security_group.this[*].id
  }

  encrypt_at_rest {
    enabled    = true
    kms_key_id = var.kms_key
  }

  node_to_node_encryption { enabled = true }

  domain_endpoint_options {
    enforce_https       = true
    tls_security_policy = "Policy-Min-TLS-1-2-PFS-2023-10"
  }
}

output "name" { value = aws_opensearch_domain.this.domain_name }
output "arn" { value = aws_opensearch_domain.this.arn }
output "host" { value = aws_opensearch_domain.this.endpoint }
output "port" { value = 443 }
output "uri" { value = "https://${aws_opensearch_domain.this.endpoint}" }
