package dev.chandler.e2e.estate;

import com.google.common.collect.Lists;
import dev.chandler.aws.Oidc;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Declares an estate whose settings are drawn from a seed. It always has a bucket, a queue and a
 * role that an app uses, a module with a count, and a for_each of which one instance is to stay.
 */
record RandomEstate(Team team, OldEstate old, Random random) {
  static final String STAYING = "aws_sqs_queue.each[\"stays\"]";
  private static final String ACCOUNT = Keys.DEFAULT_ACCOUNT;
  private static final String PARTNER = "arn:aws:iam::999988887777:root";

  String name(String label) {
    return team.prefix() + label;
  }

  private String bucketArn(String label) {
    return "arn:aws:s3:::" + name(label);
  }

  private String arn(String service, String label) {
    return "arn:aws:" + service + ":us-east-1:" + ACCOUNT + ":" + name(label);
  }

  void declare() throws IOException {
    bucket("files");
    bucket("media");
    logs();
    encryptedBucket();
    topic();
    queues();
    role("app");
    role("jobs");
    old.write(
        "store/main.tf",
        """
        terraform {
          required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
        }
        variable "name" {}
        resource "aws_s3_bucket" "this" { bucket = var.name }
        """);
    old.declare(
        "module.store",
        "source = \"./store\"\ncount = 2\nname = \"%s${count.index}\"".formatted(name("store-")));
    declareEach("\"moves\", \"stays\"");
  }

  void declareEach(String keys) {
    old.declare(
        "aws_sqs_queue.each",
        "for_each = toset([%s])\nname = \"%s${each.key}\"".formatted(keys, name("")));
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String maybe(String text) {
    return oneOf(text, text, "");
  }

  private String someOf(String separator, String... choices) {
    var chosen = Stream.of(choices).map(this::maybe).filter(it -> !it.isEmpty()).toList();
    return chosen.isEmpty() ? choices[0] : String.join(separator, chosen);
  }

  private static String policy(String statements) {
    return "jsonencode({Version = \"2012-10-17\", Statement = [" + statements + "]})";
  }

  private static String allow(String principal, String actions, String resource, String more) {
    return "{Effect = \"Allow\", %s Action = %s, %s %s}"
        .formatted(
            principal.isEmpty() ? "" : "Principal = {" + principal + "},",
            Json.write(actions.contains(" ") ? actions.split(" ") : actions),
            resource.isEmpty() ? "" : "Resource = \"" + resource + "\",",
            more);
  }

  private static String fromService(String service, String action, String resource, String source) {
    return allow(
        "Service = \"" + service + ".amazonaws.com\"",
        action,
        resource,
        "Condition = {ArnLike = {\"aws:SourceArn\" = \"" + source + "\"}}");
  }

  private void setting(String bucket, String type, String body, String... after) {
    old.declare(
        "aws_s3_bucket_" + type + "." + bucket,
        "bucket = \"" + name(bucket) + "\"\n" + body,
        Lists.asList("aws_s3_bucket." + bucket, after).toArray(String[]::new));
  }

  private void maybeSetting(String bucket, String type, String body) {
    if (random.nextInt(4) > 0) {
      setting(bucket, type, body);
    }
  }

  private void bucket(String label) {
    var arn = bucketArn(label);
    old.declare(
        "aws_s3_bucket." + label,
        "bucket = \""
            + name(label)
            + "\"\n"
            + maybe("tags = {cost-centre = \"0042\", on = \"yes\"}\n")
            + maybe("force_destroy = true"));
    maybeSetting(
        label,
        "versioning",
        "versioning_configuration { status = \"" + oneOf("Enabled", "Suspended") + "\" }");
    maybeSetting(
        label,
        "server_side_encryption_configuration",
        "rule {\napply_server_side_encryption_by_default { sse_algorithm = \"AES256\" }\n}");
    maybeSetting(
        label,
        "public_access_block",
        "block_public_acls = true\n" + maybe("ignore_public_acls = true"));
    maybeSetting(
        label,
        "cors_configuration",
        "cors_rule {\nallowed_origins = [\"https://b.example\", \"https://a.example\"]\nallowed_methods = [\"PUT\", \"GET\"]\n"
            + maybe("id = \"web\"\n")
            + maybe("max_age_seconds = 600\n")
            + "}");
    maybeSetting(
        label,
        "lifecycle_configuration",
        maybe("transition_default_minimum_object_size = \"varies_by_storage_class\"\n")
            + someOf(
                "\n",
                rule(
                    "tmp",
                    "Enabled",
                    "filter { prefix = \"tmp/\" }\nexpiration { days = "
                        + (1 + random.nextInt(90))
                        + " }"),
                rule(
                    "uploads",
                    "Enabled",
                    "filter {}\nabort_incomplete_multipart_upload { days_after_initiation = 3 }"),
                rule(
                    "cold",
                    oneOf("Enabled", "Enabled", "Disabled"),
                    """
                    filter {
                      and {
                        prefix = "old/"
                        tags   = {tier = "cold"}
                      }
                    }
                    transition {
                      days          = 120
                      storage_class = "GLACIER"
                    }
                    transition {
                      days          = 30
                      storage_class = "STANDARD_IA"
                    }
                    noncurrent_version_expiration { noncurrent_days = 400 }
                    """)));
    maybeSetting(
        label,
        "policy",
        "policy = "
            + policy(
                someOf(
                    ", ",
                    allow(
                        "AWS = \"" + PARTNER + "\"",
                        "s3:GetObject",
                        arn + "/" + maybe("exports/") + "*",
                        "Sid = \"Auditor\""),
                    allow("AWS = \"" + PARTNER + "\"", "s3:ListBucket", arn, ""),
                    allow("AWS = \"" + PARTNER + "\"", "s3:PutObject", arn + "/in/*.csv", ""),
                    "{Effect = \"Deny\", Principal = \"*\", Action = \"s3:PutObject\", Resource = \""
                        + arn
                        + "/frozen/*\"}")));
  }

  private static String rule(String id, String status, String body) {
    return "rule {\nid = \"%s\"\nstatus = \"%s\"\n%s\n}".formatted(id, status, body);
  }

  private void encryptedBucket() {
    old.declare(
        "aws_kms_key.main", "description = \"Invoices\"\n" + maybe("enable_key_rotation = true"));
    old.declare(
        "aws_kms_alias.main",
        "name = \"alias/" + name("main") + "\"\ntarget_key_id = aws_kms_key.main.id");
    old.declare("aws_s3_bucket.vault", "bucket = \"" + name("vault") + "\"");
    setting(
        "vault",
        "server_side_encryption_configuration",
        """
        rule {
          bucket_key_enabled = %s
          apply_server_side_encryption_by_default {
            sse_algorithm     = "aws:kms"
            kms_master_key_id = aws_kms_key.main.arn
          }
        }
        """
            .formatted(random.nextBoolean()));
    setting(
        "vault",
        "policy",
        "policy = "
            + policy(
                allow("AWS = \"" + PARTNER + "\"", "s3:GetObject", bucketArn("vault") + "/*", "")));
  }

  private void logs() {
    old.declare("aws_s3_bucket.logs", "bucket = \"" + name("logs") + "\"");
    setting(
        "logs",
        "policy",
        "policy = "
            + policy(
                fromService(
                    "logging.s3",
                    "s3:PutObject",
                    bucketArn("logs") + "/" + maybe("media/") + "*",
                    bucketArn("media"))));
    setting(
        "media",
        "logging",
        "target_bucket = \"" + name("logs") + "\"\ntarget_prefix = \"media/\"",
        "aws_s3_bucket_policy.logs");
  }

  private void topic() {
    old.declare(
        "aws_sns_topic.orders",
        "name = \"" + name("orders") + "\"\n" + maybe("display_name = \"Orders\""));
    if (random.nextBoolean()) {
      old.declare(
          "aws_sns_topic_policy.orders",
          "arn = \"%s\"\npolicy = %s"
              .formatted(
                  arn("sns", "orders"),
                  policy(
                      allow("AWS = \"" + PARTNER + "\"", "sns:Publish", arn("sns", "orders"), ""))),
          "aws_sns_topic.orders");
    }
  }

  private void queues() {
    var arn = arn("sqs", "work");
    old.declare(
        "aws_sqs_queue.failed",
        "name = \""
            + name("failed")
            + "\"\nmessage_retention_seconds = 1209600\n"
            + maybe("sqs_managed_sse_enabled = false"));
    old.declare(
        "aws_sqs_queue.work",
        String.join(
            "\n",
            "name = \"" + name("work") + "\"",
            maybe("visibility_timeout_seconds = " + random.nextInt(600)),
            maybe("receive_wait_time_seconds = 20"),
            maybe("max_message_size = 65536"),
            "redrive_policy = jsonencode({deadLetterTargetArn = \"%s\", maxReceiveCount = %d})"
                .formatted(arn("sqs", "failed"), 1 + random.nextInt(20)),
            "policy = "
                + policy(
                    fromService("sns", "sqs:SendMessage", arn, arn("sns", "orders"))
                        + ", "
                        + oneOf(
                            fromService("s3", "sqs:SendMessage", arn, bucketArn("media")),
                            allow("Service = \"s3.amazonaws.com\"", "sqs:SendMessage", arn, "")))),
        "aws_sqs_queue.failed");
    old.declare(
        "aws_sns_topic_subscription.work",
        "topic_arn = \"%s\"\nprotocol = \"sqs\"\nendpoint = \"%s\"\n"
                .formatted(arn("sns", "orders"), arn)
            + maybe("raw_message_delivery = true\n")
            + maybe("filter_policy = jsonencode({type = [\"paid\"]})"),
        "aws_sns_topic.orders",
        "aws_sqs_queue.work");
    setting(
        "media",
        "notification",
        "queue {\nqueue_arn = \""
            + arn
            + "\"\nevents = [\"s3:ObjectCreated:*\"]\n"
            + maybe("filter_prefix = \"in/\"\n")
            + "}",
        "aws_sqs_queue.work");
  }

  private void role(String label) {
    var host = Oidc.hostOf(Rig.io(team.rig().sandbox::oidcIssuer));
    var pods =
        allow(
            "Federated = \"arn:aws:iam::" + ACCOUNT + ":oidc-provider/" + host + "\"",
            "sts:AssumeRoleWithWebIdentity",
            "",
            "Condition = {StringEquals = {\"%s:sub\" = \"system:serviceaccount:%s:default\"%s}}"
                .formatted(
                    host,
                    team.namespace(),
                    maybe(", \"" + host + ":aud\" = \"sts.amazonaws.com\"")));
    var people =
        allow(
            "AWS = \"arn:aws:iam::" + ACCOUNT + ":user/" + Keys.ADMIN + "\"",
            "sts:AssumeRole",
            "",
            "");
    var role = "aws_iam_role." + label;
    old.declare(
        role,
        "name = \""
            + name(label)
            + "\"\n"
            + maybe("description = \"Made in 2019\"\n")
            + maybe("max_session_duration = 7200\n")
            + "assume_role_policy = "
            + policy(
                people
                    + ", "
                    + pods
                    + maybe(
                        ", "
                            + allow(
                                "Service = \"lambda.amazonaws.com\"", "sts:AssumeRole", "", ""))));
    var ofRole = "role = \"" + name(label) + "\"\n";
    old.declare(
        "aws_iam_role_policy." + label,
        ofRole
            + "name = \""
            + oneOf("app", "access")
            + "\"\npolicy = "
            + policy(
                allow("", oneOf("s3:*", "s3:GetObject s3:PutObject"), bucketArn("files") + "/*", "")
                    + ", "
                    + allow(
                        "",
                        "sqs:SendMessage sqs:GetQueueUrl sqs:GetQueueAttributes",
                        arn("sqs", "work"),
                        "")
                    + maybe(
                        ", {Effect = \"Deny\", NotAction = [\"s3:*\", \"sqs:*\", \"sts:*\"], Resource = \"*\"}")),
        role);
    if (random.nextBoolean()) {
      old.declare(
          "aws_iam_policy." + label,
          "name = \""
              + name(label)
              + "\"\npolicy = "
              + policy(allow("", "sns:Publish", arn("sns", "orders"), "")));
      old.declare(
          "aws_iam_role_policy_attachment." + label,
          ofRole + "policy_arn = \"arn:aws:iam::" + ACCOUNT + ":policy/" + name(label) + "\"",
          role,
          "aws_iam_policy." + label);
    }
  }
}
