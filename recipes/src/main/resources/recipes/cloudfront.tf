variable "name" { type = string }
variable "tags" { type = map(string) }
variable "origin" { type = string }

variable "default_root_object" {
  description = "The object that answers a request for /, such as index.html."
  type        = string
  default     = null
}

variable "price_class" {
  type    = string
  default = "PriceClass_All"

  validation {
    condition     = contains(["PriceClass_100", "PriceClass_200", "PriceClass_All"], var.price_class)
    error_message = "The price class is PriceClass_100, PriceClass_200 or PriceClass_All."
  }
}

# An access control can be found neither by name nor by tag, and CloudFront refuses a name twice. With this id in its
# name, a lost state leaves one unused, and does not stall the Resource.
resource "terraform_data" "incarnation" {}

resource "aws_cloudfront_origin_access_control" "this" {
  name                              = "${substr(var.name, 0, 55)}-${substr(join("", terraform_data.incarnation[*].id), 0, 8)}"
  origin_access_control_origin_type = "s3"
  signing_behavior                  = "always"
  signing_protocol                  = "sigv4"
}

resource "aws_cloudfront_distribution" "this" {
  enabled             = true
  comment             = var.name
  default_root_object = var.default_root_object
  price_class         = var.price_class
  tags                = var.tags

  origin {
    origin_id                = "bucket"
    domain_name              = var.origin
    origin_access_control_id = one(aws_cloudfront_origin_access_control.this[*].id)
  }

  default_cache_behavior {
    target_origin_id       = "bucket"
    allowed_methods        = ["GET", "HEAD"]
    cached_methods         = ["GET", "HEAD"]
    compress               = true
    viewer_protocol_policy = "redirect-to-https"
    cache_policy_id        = "658327ea-f89d-4fab-a63d-7e88639e58f6" # AWS's policy CachingOptimized
  }

  restrictions {
    geo_restriction { restriction_type = "none" }
  }

  viewer_certificate { cloudfront_default_certificate = true }
}

output "arn" { value = aws_cloudfront_distribution.this.arn }
output "host" { value = aws_cloudfront_distribution.this.domain_name }
output "id" { value = aws_cloudfront_distribution.this.id }
