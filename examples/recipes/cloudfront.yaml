# The platform team's offer: CloudFront before a private Bucket, named as inputsFrom: {origin: bucket/NAME}.
apiVersion: chandler.dev/v1
kind: Recipe
metadata: {name: cloudfront}
spec:
  namespaces: {}
  inputsFrom:
    origin:
      kinds: [Bucket]
      value: "{{ name }}.s3.{{ region }}.amazonaws.com"
      # The Bucket adds this to its own policy, and has its key allow the same.
      statements:
        - principals: [cloudfront.amazonaws.com]
          actions: [s3:GetObject]
          conditions: [{test: StringEquals, key: aws:SourceArn, values: ["{{ arn }}"]}]
  outputs: {arn: arn, host: host}
  module:
    files:
      main.tf: |
        variable "name" { type = string }
        variable "tags" { type = map(string) }
        variable "origin" { type = string }

        resource "aws_cloudfront_origin_access_control" "this" {
          name                              = var.name
          origin_access_control_origin_type = "s3"
          signing_behavior                  = "always"
          signing_protocol                  = "sigv4"
        }

        resource "aws_cloudfront_distribution" "this" {
          enabled = true
          comment = var.name
          tags    = var.tags

          origin {
            origin_id                = "bucket"
            domain_name              = var.origin
            origin_access_control_id = aws_cloudfront_origin_access_control.this.id
          }

          default_cache_behavior {
            target_origin_id       = "bucket"
            allowed_methods        = ["GET", "HEAD"]
            cached_methods         = ["GET", "HEAD"]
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
