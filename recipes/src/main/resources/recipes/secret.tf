variable "name" { type = string }
variable "tags" { type = map(string) }

variable "kms_key" {
  description = "The key that encrypts the data. Default: a key of AWS."
  type        = string
  default     = null
}

variable "random_length" {
  description = "Gives a secret that has no value a first one, of this many letters and digits. Default: it starts empty."
  type        = number
  default     = null

  validation {
    condition     = var.random_length == null ? true : contains(range(16, 513), var.random_length)
    error_message = "A random value has 16 to 512 characters."
  }
}

resource "aws_secretsmanager_secret" "this" {
  name                    = var.name
  kms_key_id              = var.kms_key
  recovery_window_in_days = 30
  tags                    = var.tags
}

ephemeral "aws_secretsmanager_random_password" "this" {
  count               = var.random_length == null ? 0 : 1
  password_length     = var.random_length
  exclude_punctuation = true
}

# With a label of its own, this version becomes the current one only if it is the secret's first. So it never takes the
# place of a value, as it otherwise would after a lost state. The label also keeps AWS from discarding it.
resource "aws_secretsmanager_secret_version" "this" {
  count                    = var.random_length == null ? 0 : 1
  secret_id                = aws_secretsmanager_secret.this.arn
  secret_string_wo         = ephemeral.aws_secretsmanager_random_password.this[0].random_password
  secret_string_wo_version = 1
  version_stages           = ["chandler-first"]

  lifecycle {
    ignore_changes = [version_stages]
  }
}

output "name" { value = aws_secretsmanager_secret.this.name }
output "arn" { value = aws_secretsmanager_secret.this.arn }

# An adopted resource may have a key that no input names.
output "kms_key_arn" {
  value = try(coalesce(var.kms_key, try(regex("^arn:.*:key/.*", aws_secretsmanager_secret.this.kms_key_id), null)), null)
}
