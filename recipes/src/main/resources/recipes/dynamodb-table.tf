variable "name" { type = string }
variable "tags" { type = map(string) }
variable "hash_key" { type = string }

variable "kms_key" {
  description = "The key that encrypts the data. Default: a key of AWS."
  type        = string
  default     = null
}

variable "range_key" {
  type    = string
  default = null
}

variable "attribute_types" {
  description = "The type of each key that is not a string: N for a number, or B for bytes."
  type        = map(string)
  default     = {}

  validation {
    condition     = alltrue([for it in values(var.attribute_types) : contains(["S", "N", "B"], it)])
    error_message = "A key's type is S, N or B."
  }
}

variable "indexes" {
  description = "Global secondary indexes, by name. Each has every attribute of the items."
  type        = map(object({ hash_key = string, range_key = optional(string) }))
  default     = {}
}

variable "ttl_attribute" {
  description = "The attribute that says when an item expires, in seconds since 1970."
  type        = string
  default     = null
}

variable "ttl_enabled" {
  description = "DynamoDB stops expiry only when it is told the attribute, so keep ttl_attribute."
  type        = bool
  default     = true
}

variable "tighten" {
  description = "Gives an adopted table point-in-time recovery and deletion protection. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

locals {
  keys = toset(compact(flatten([var.hash_key, var.range_key, [for it in var.indexes : [it.hash_key, it.range_key]]])))
}

resource "aws_dynamodb_table" "this" {
  name                        = var.name
  billing_mode                = "PAY_PER_REQUEST"
  hash_key                    = var.hash_key
  range_key                   = var.range_key
  deletion_protection_enabled = true
  tags                        = var.tags

  dynamic "attribute" {
    for_each = local.keys
    content {
      name = attribute.value
      type = lookup(var.attribute_types, attribute.value, "S")
    }
  }

  dynamic "global_secondary_index" {
    for_each = var.indexes
    content {
      name            = global_secondary_index.key
      hash_key        = global_secondary_index.value.hash_key
      range_key       = global_secondary_index.value.range_key
      projection_type = "ALL"
    }
  }

  dynamic "ttl" {
    for_each = compact([var.ttl_attribute])
    content {
      enabled        = var.ttl_enabled
      attribute_name = ttl.value
    }
  }

  # When this is not enabled, DynamoDB encrypts the table with a key of its own.
  server_side_encryption {
    enabled     = var.kms_key != null
    kms_key_arn = var.kms_key
  }

  point_in_time_recovery { enabled = true }

  lifecycle {
    postcondition {
      condition     = var.ttl_attribute != null || !anytrue(self.ttl[*].enabled)
      error_message = "The table's items still expire, by the attribute ${join("", compact(self.ttl[*].attribute_name))}, though the spec has no ttl_attribute. Set ttl_attribute to that, and to stop the expiry also ttl_enabled: false. Until then, no other drift of the table is repaired."
    }
  }
}

output "name" { value = aws_dynamodb_table.this.name }
output "arn" { value = aws_dynamodb_table.this.arn }

# An adopted resource may have a key that no input names.
output "kms_key_arn" {
  value = try(coalesce(var.kms_key, try(regex("^arn:.*:key/.*", aws_dynamodb_table.this.server_side_encryption[0].kms_key_arn), null)), null)
}
