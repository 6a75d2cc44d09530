package dev.chandler.e2e.recipe;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * One instance of a module that has a password, resources that cannot be imported, and a child. The
 * team has a Recipe for the module.
 */
record OldModule(OldConfiguration configuration) {
  private static final String MODULE =
      """
      variable "name" { type = string }
      variable "tags" { type = map(string) }
      variable "length" { default = 16 }
      variable "action" { default = "secretsmanager:DeleteSecret" }
      variable "parts" { default = [] }
      resource "random_password" "this" { length = var.length }
      resource "random_id" "this" { byte_length = 2 }
      resource "time_static" "this" {}
      resource "null_resource" "this" { triggers = { name = var.name } }
      resource "terraform_data" "this" { triggers_replace = [var.name, 1] }
      resource "aws_secretsmanager_secret" "this" {
        name = "${var.name}-${random_id.this.hex}"
        tags = merge(var.tags, { Name = var.name })
      }
      resource "aws_secretsmanager_secret_version" "this" {
        secret_id     = aws_secretsmanager_secret.this.id
        secret_string = random_password.this.result
      }
      data "aws_iam_policy_document" "this" {
        statement {
          effect    = "Deny"
          actions   = [var.action]
          resources = [aws_secretsmanager_secret.this.arn]
          principals {
            type        = "AWS"
            identifiers = ["*"]
          }
        }
      }
      resource "aws_secretsmanager_secret_policy" "this" {
        secret_arn = aws_secretsmanager_secret.this.arn
        policy     = data.aws_iam_policy_document.this.json
      }
      module "group" {
        source   = "./group"
        for_each = toset(var.parts)
        name     = "${var.name}-${each.key}"
        tags     = var.tags
      }
      output "password" {
        value     = random_password.this.result
        sensitive = true
      }
      """;

  private static final String GROUP =
      """
      variable "name" {}
      variable "tags" {}
      resource "aws_cloudwatch_log_group" "this" {
        name = var.name
        tags = var.tags
      }
      """;

  private static final String ROOT =
      """
      module "app" {
        source   = "./app"
        for_each = { a = 20 }
        name     = "NS-${each.key}"
        length   = each.value
        parts    = ["x", "y.z"]
        tags     = { team = "shop" }
      }
      output "passwords" {
        value     = { for key, it in module.app : key => it.password }
        sensitive = true
      }
      """;

  static OldModule applied(Team team, Path folder) throws Exception {
    var old = new OldConfiguration(team, folder);
    old.write("app/main.tf", MODULE);
    old.write("app/group/main.tf", GROUP);
    old.apply(ROOT);
    var recipe =
        Team.manifest(
            "Recipe",
            team.namespace(),
            "{namespaces: {}, inputs: [length, action, parts], outputs: {password: password}, module: {files: %s}}"
                .formatted(Json.write(Map.of("main.tf", MODULE, "group/main.tf", GROUP))));
    old.write("recipe.yaml", recipe);
    team.apply(recipe);
    team.awaitReady("Recipe", team.namespace());
    return new OldModule(old);
  }

  /** The name of the instance, and of its Resource. */
  String name() {
    return configuration.team().prefix() + "a";
  }

  ObjectNode imported(String state) {
    var folder = configuration.folder();
    var recipe = "--recipe=module.app=" + folder.resolve("recipe.yaml");
    return configuration.imported(folder.resolve(state), recipe, "--config=" + folder).get(name());
  }

  /** Writes the state as Terraform had it with version 3 of AWS's provider and of random. */
  void writeAged(String file) throws IOException {
    var state = Json.read(Files.readString(configuration.folder().resolve("terraform.tfstate")));
    for (var resource : state.path("resources")) {
      var provider = resource.path("provider").asText().replace("opentofu.org", "terraform.io");
      ((ObjectNode) resource).put("provider", provider);
      for (var each : resource.path("instances")) {
        var instance = ((ObjectNode) each).remove(List.of("identity", "sensitive_attributes"));
        var attributes = instance.withObjectProperty("attributes");
        attributes.remove(
            List.of("region", "log_group_class", "skip_destroy", "bcrypt_hash", "numeric"));
        attributes.put("since_removed", true);
        if (resource.path("type").asText().equals("random_password")) {
          instance.put("schema_version", 0);
        }
      }
    }
    Files.writeString(configuration.folder().resolve(file), state.toString());
  }

  String password() {
    return Json.read(configuration.tofu("output", "-json", "passwords")).path("a").asText();
  }
}
