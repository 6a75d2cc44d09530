package dev.chandler.e2e.recipe;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Resources that stock OpenTofu has made, unlike the built-in Recipes' own, are kept as found. */
class BuiltInImportTest {
  private static final String ESTATE =
      """
      resource "aws_kms_key" "a" {
        description = "ours"
        policy = jsonencode({ Version = "2012-10-17", Statement = [{
          Sid = "Ours", Effect = "Allow", Principal = { AWS = "*" }, Action = "kms:*", Resource = "*"
        }] })
      }
      resource "aws_kms_alias" "a" {
        name          = "alias/NS/key"
        target_key_id = aws_kms_key.a.id
      }
      resource "aws_secretsmanager_secret" "a" {
        name        = "NS/secret"
        description = "ours"
        kms_key_id  = aws_kms_key.a.arn
      }
      resource "aws_secretsmanager_secret_version" "a" {
        secret_id     = aws_secretsmanager_secret.a.id
        secret_string = "the old value"
      }
      resource "aws_cloudwatch_log_group" "a" {
        name       = "/NS/logs"
        kms_key_id = aws_kms_key.a.arn
      }
      resource "aws_sqs_queue" "a" {
        name              = "NS-queue"
        kms_master_key_id = aws_kms_key.a.arn
      }
      resource "aws_kinesis_stream" "a" {
        name             = "NS-stream"
        shard_count      = 2
        retention_period = 48
      }
      resource "aws_ecr_repository" "a" { name = "NS/images" }
      resource "aws_ecr_lifecycle_policy" "a" {
        repository = aws_ecr_repository.a.name
        policy = jsonencode({ rules = [{
          rulePriority = 1, action = { type = "expire" }
          selection    = { tagStatus = "untagged", countType = "sinceImagePushed", countUnit = "days", countNumber = 7 }
        }] })
      }
      resource "aws_dynamodb_table" "a" {
        for_each         = { provisioned = 5, indexed = null }
        name             = "NS-${each.key}"
        billing_mode     = each.value == null ? "PAY_PER_REQUEST" : "PROVISIONED"
        read_capacity    = each.value
        write_capacity   = each.value
        hash_key         = "id"
        stream_enabled   = true
        stream_view_type = "KEYS_ONLY"
        dynamic "attribute" {
          for_each = { id = "S", age = "N" }
          content {
            name = attribute.key
            type = attribute.value
          }
        }
        global_secondary_index {
          name            = "by-age"
          hash_key        = "age"
          projection_type = each.value == null ? "ALL" : "KEYS_ONLY"
          read_capacity   = each.value
          write_capacity  = each.value
        }
        ttl {
          enabled        = true
          attribute_name = "until"
        }
      }
      resource "aws_cloudfront_distribution" "a" {
        enabled             = true
        comment             = "NS"
        is_ipv6_enabled     = true
        price_class         = "PriceClass_100"
        wait_for_deployment = false
        origin {
          origin_id   = "ours"
          domain_name = "NS.s3.us-east-1.amazonaws.com"
        }
        default_cache_behavior {
          target_origin_id       = "ours"
          allowed_methods        = ["GET", "HEAD"]
          cached_methods         = ["GET", "HEAD"]
          viewer_protocol_policy = "allow-all"
          forwarded_values {
            query_string = true
            cookies { forward = "none" }
          }
        }
        restrictions {
          geo_restriction { restriction_type = "none" }
        }
        viewer_certificate { cloudfront_default_certificate = true }
      }
      output "ids" { value = "${aws_kms_key.a.id} ${aws_cloudfront_distribution.a.id}" }
      """;

  @Test
  @Thorough
  void onlyTagsAreWrittenUntilTheTeamTightens(Team team, @TempDir Path folder) throws Exception {
    var old = new OldConfiguration(team, folder);
    old.apply(ESTATE);
    var watched =
        List.of((team.namespace() + " " + old.tofu("output", "-raw", "ids")).split(" ", 0));
    var before = watched.stream().map(it -> team.rig().writes(it).size()).toList();
    var manifests = old.imported(folder.resolve("terraform.tfstate"));
    var all = manifests.values().stream().map(it -> "---\n" + it + "\n").collect(joining());

    assertThat(manifests).hasSize(9);
    assertThat(OldConfiguration.changesIn(team.chandler(all, "plan", "-f", "-").ok()))
        .as("only the provider's own note of how to delete a secret")
        .containsExactly("recovery_window_in_days: unset -> 30");

    manifests.values().forEach(it -> team.apply(it.toString()));
    var key = team.prefix() + "key";
    team.await("Resource", key, Reason.AwaitingApproval);
    team.approve("Resource", key);
    for (var name : manifests.keySet().stream().filter(it -> !it.equals(key)).toList()) {
      var kind = manifests.get(name).path("kind").asText();
      team.await(kind, name, Reason.AwaitingApproval);
      team.approve(kind, name);
    }
    for (int i = 0; i < watched.size(); i++) {
      assertThat(team.rig().writes(watched.get(i)).stream().skip(before.get(i)))
          .allMatch(it -> it.matches("Tag(Resource.*|Queue)|AddTagsToStream"));
    }
    team.chandler(all, "plan", "-f", "-", "--exit-code").ok();
    var secrets = team.rig().cloud().secrets();
    assertThat(
            secrets.getSecretValue(it -> it.secretId(team.namespace() + "/secret")).secretString())
        .isEqualTo("the old value");

    var name = team.prefix() + "provisioned";
    manifests.get(name).withObject("/spec/inputs").put("tighten", true);
    team.apply(manifests.get(name).toString());
    team.awaitReady("Resource", name);
    var table = team.rig().cloud().dynamoDb().describeTable(it -> it.tableName(name)).table();
    assertThat(table.deletionProtectionEnabled()).isTrue();
    assertThat(table.provisionedThroughput().readCapacityUnits()).isEqualTo(5);
  }
}
