variable "name" { type = string }
variable "tags" { type = map(string) }
variable "policy_documents" { type = list(string) }

variable "tighten" {
  description = "Gives an adopted key yearly rotation. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

variable "replace_policy" {
  description = "Gives an adopted key this module's policy in place of its own."
  type        = bool
  default     = null

  validation {
    condition     = var.replace_policy != false
    error_message = "Write true, or leave it out."
  }
}

data "aws_caller_identity" "this" {}
data "aws_partition" "this" {}

locals {
  # Without this statement, no IAM policy could give anyone the key.
  account = {
    Sid       = "Account"
    Effect    = "Allow"
    Principal = { AWS = "arn:${data.aws_partition.this.partition}:iam::${data.aws_caller_identity.this.account_id}:root" }
    Action    = "kms:*"
    Resource  = "*"
  }
}

resource "aws_kms_key" "this" {
  description             = var.name
  enable_key_rotation     = true
  deletion_window_in_days = 30
  tags                    = var.tags

  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = flatten([local.account, [for it in var.policy_documents : jsondecode(it).Statement]])
  })
}

resource "aws_kms_alias" "this" {
  name          = "alias/${var.name}"
  target_key_id = aws_kms_key.this.id
}

output "arn" { value = aws_kms_key.this.arn }
