# The platform team's offer: an on-demand table with point-in-time recovery.
apiVersion: chandler.dev/v1
kind: Recipe
metadata: {name: dynamodb-table}
spec:
  namespaces: {}
  inputs: [hash_key, range_key, ttl_attribute, ttl_enabled]
  values: {point_in_time_recovery: true}
  type: dynamodb
  outputs: {table: name, arn: arn}
  holdsData: [aws_dynamodb_table]
  imports:
    - {to: aws_dynamodb_table.this, id: "{{ name }}"}
  access:
    read:
      - actions: [dynamodb:DescribeTable, dynamodb:GetItem, dynamodb:BatchGetItem, dynamodb:Query, dynamodb:Scan]
        resources: ["{{ arn }}", "{{ arn }}/index/*"]
    write:
      - actions: [dynamodb:DescribeTable, dynamodb:PutItem, dynamodb:UpdateItem, dynamodb:DeleteItem, dynamodb:BatchWriteItem]
        resources: ["{{ arn }}"]
  module:
    files:
      variables.tf: |
        variable "name" { type = string }
        variable "tags" { type = map(string) }
        variable "hash_key" { type = string }
        variable "point_in_time_recovery" { type = bool }

        variable "range_key" {
          type    = string
          default = null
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
      main.tf: |
        resource "aws_dynamodb_table" "this" {
          name         = var.name
          billing_mode = "PAY_PER_REQUEST"
          hash_key     = var.hash_key
          range_key    = var.range_key
          tags         = var.tags

          dynamic "attribute" {
            for_each = compact([var.hash_key, var.range_key])
            content {
              name = attribute.value
              type = "S"
            }
          }

          dynamic "ttl" {
            for_each = compact([var.ttl_attribute])
            content {
              enabled        = var.ttl_enabled
              attribute_name = ttl.value
            }
          }

          point_in_time_recovery { enabled = var.point_in_time_recovery }

          lifecycle {
            postcondition {
              condition     = var.ttl_attribute != null || !anytrue(self.ttl[*].enabled)
              error_message = "The table's items still expire. Set ttl_attribute, and to stop that also ttl_enabled: false."
            }
          }
        }

        output "name" { value = aws_dynamodb_table.this.name }
        output "arn" { value = aws_dynamodb_table.this.arn }
