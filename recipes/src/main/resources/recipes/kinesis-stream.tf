variable "name" { type = string }
variable "tags" { type = map(string) }

variable "kms_key" {
  description = "The key that encrypts the data. Default: a key of AWS."
  type        = string
  default     = null
}

variable "retention_hours" {
  type    = number
  default = 24

  validation {
    condition     = var.retention_hours >= 24 && var.retention_hours <= 8760 && var.retention_hours % 1 == 0
    error_message = "Kinesis keeps records for a whole number of hours, from 24 to 8760."
  }
}

variable "shards" {
  description = "A fixed number of shards. Default: Kinesis scales the stream on demand."
  type        = number
  default     = null

  validation {
    condition     = var.shards == null ? true : var.shards >= 1 && var.shards % 1 == 0
    error_message = "Give a whole number of shards, from 1 up."
  }
}

variable "tighten" {
  description = "Gives an adopted stream encryption. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

resource "aws_kinesis_stream" "this" {
  name             = var.name
  retention_period = var.retention_hours
  shard_count      = var.shards
  encryption_type  = "KMS"
  kms_key_id       = coalesce(var.kms_key, "alias/aws/kinesis")
  tags             = var.tags

  stream_mode_details { stream_mode = var.shards == null ? "ON_DEMAND" : "PROVISIONED" }
}

output "name" { value = aws_kinesis_stream.this.name }
output "arn" { value = aws_kinesis_stream.this.arn }

# An adopted resource may have a key that no input names.
output "kms_key_arn" {
  value = try(coalesce(var.kms_key, try(regex("^arn:.*:key/.*", aws_kinesis_stream.this.kms_key_id), null)), null)
}
