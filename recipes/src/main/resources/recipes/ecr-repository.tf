variable "name" { type = string }
variable "tags" { type = map(string) }

variable "kms_key" {
  description = "The key that encrypts the data. Default: a key of AWS."
  type        = string
  default     = null
}

variable "mutable_tags" {
  description = "Whether a push may move a tag to another image."
  type        = bool
  default     = false
}

variable "expire_untagged_days" {
  description = "The days after its push at which an image with no tag is deleted. Default: never."
  type        = number
  default     = null

  validation {
    condition     = var.expire_untagged_days == null ? true : var.expire_untagged_days >= 1 && var.expire_untagged_days % 1 == 0
    error_message = "Give a whole number of days, from 1 up."
  }
}

variable "tighten" {
  description = "Gives an adopted repository a scan of each push, and immutable tags unless mutable_tags is set. A new one always has that."
  type        = bool
  default     = null

  validation {
    condition     = var.tighten != false
    error_message = "Write true, or leave it out."
  }
}

resource "aws_ecr_repository" "this" {
  name                 = var.name
  image_tag_mutability = var.mutable_tags ? "MUTABLE" : "IMMUTABLE"
  tags                 = var.tags

  encryption_configuration {
    encryption_type = var.kms_key == null ? "AES256" : "KMS"
    kms_key         = var.kms_key
  }

  image_scanning_configuration { scan_on_push = true }
}

resource "aws_ecr_lifecycle_policy" "this" {
  count      = var.expire_untagged_days == null ? 0 : 1
  repository = aws_ecr_repository.this.id

  policy = jsonencode({
    rules = [{
      rulePriority = 1
      action       = { type = "expire" }
      selection = {
        tagStatus   = "untagged"
        countType   = "sinceImagePushed"
        countUnit   = "days"
        countNumber = var.expire_untagged_days
      }
    }]
  })
}

output "name" { value = aws_ecr_repository.this.name }
output "arn" { value = aws_ecr_repository.this.arn }
output "url" { value = aws_ecr_repository.this.repository_url }
