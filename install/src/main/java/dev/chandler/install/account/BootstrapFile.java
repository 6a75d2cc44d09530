package dev.chandler.install.account;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.common.collect.ImmutableMap;
import dev.chandler.api.Api;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.Statement;
import dev.chandler.core.CommandFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A {@link BootstrapPlan} as one file of OpenTofu. Every value in it goes through {@link Hcl}. */
public final class BootstrapFile {
  /**
   * IAM's size limits, in characters other than white space. The limit for a trust policy can be
   * raised.
   */
  private static final int MAX_POLICY = 6144;

  private static final int MAX_TRUST = 2048;

  private final BootstrapPlan of;
  private final BootstrapPolicies policies;
  private final Hcl hcl;

  /**
   * The resource label of each issuer's OIDC provider, for the providers that this file creates.
   */
  private final Map<String, String> providers = new HashMap<>();

  public BootstrapFile(BootstrapPlan of) {
    this.of = of;
    this.policies = new BootstrapPolicies(of);
    var references = new HashMap<String, String>();
    references.put(of.key(), "aws_kms_key.state.arn");
    references.put(of.boundary(), "aws_iam_policy.boundary.arn");
    references.put(of.accountRole(), "aws_iam_role.account.arn");
    references.put(of.bucketArn(), "aws_s3_bucket.state.arn");
    if (of.makesOperatorRole()) {
      references.put(of.operatorRole(), "aws_iam_role.operator.arn");
    }
    for (var cluster : of.spec().clusters()) {
      var issuer = cluster.oidcIssuer();
      if (of.makesProviders() && issuer != null) {
        var label = providers.computeIfAbsent(issuer, _ -> "cluster_" + cluster.name());
        references.put(
            of.scope().providerArn(issuer), "aws_iam_openid_connect_provider." + label + ".arn");
      }
    }
    this.hcl = new Hcl(references);
  }

  public String text() {
    var parts = new ArrayList<>(List.of(head()));
    of.scope().issuers().stream()
        .filter(providers::containsKey)
        .map(this::provider)
        .forEach(parts::add);
    if (of.makesOperatorRole()) {
      parts.add(operator());
    }
    parts.addAll(List.of(boundary(), accountRole()));
    policies.ofAccountRole().forEach((name, statements) -> parts.add(attached(name, statements)));
    parts.addAll(List.of(state(), manifest()));
    return String.join("\n", parts);
  }

  private String head() {
    var endpoint = of.spec().endpoint();
    var tags =
        """

          default_tags {
            tags = %s
          }
        """
            .formatted(Hcl.PLAIN.of(of.spec().tags()).replace("\n", "\n  "));
    return """
        # What Chandler needs in an AWS account. Apply it as an administrator of that account, and then:
        #   tofu output -raw account | kubectl apply -f -

        terraform {
          required_providers {
            aws = {
              source  = "registry.terraform.io/hashicorp/aws"
              version = "~> 6.0"
            }
          }
        }

        provider "aws" {
          region              = %s
          allowed_account_ids = [%s]
        %s%s}
        """
        .formatted(
            Hcl.quoted(of.spec().region()),
            Hcl.quoted(of.scope().accountId()),
            of.spec().tags().isEmpty() ? "" : tags,
            endpoint == null ? "" : endpoints(endpoint));
  }

  private static String endpoints(String url) {
    return """

          s3_use_path_style = true
          endpoints {
            iam       = %1$s
            kms       = %1$s
            s3        = %1$s
            s3control = %1$s
            sts       = %1$s
          }
        """
        .formatted(Hcl.quoted(url));
  }

  private String provider(String issuer) {
    return """
        # Lets IAM take this cluster's service account tokens.
        resource "aws_iam_openid_connect_provider" "%s" {
          url            = %s
          client_id_list = [%s]
        }
        """
        .formatted(providers.get(issuer), Hcl.quoted(issuer), Hcl.quoted(Oidc.AUDIENCE));
  }

  private String operator() {
    return """
        # The role of the operator's pods. It can do nothing but assume an Account's role.
        resource "aws_iam_role" "operator" {
          name = %s
          assume_role_policy = %s
        }

        resource "aws_iam_role_policy" "operator" {
          name = "accounts"
          role = aws_iam_role.operator.id
          policy = %s
        }

        output "operator_role_arn" {
          description = "For chandler install --role-arn."
          value       = aws_iam_role.operator.arn
        }
        """
        .formatted(
            named("operator"),
            document(policies.operatorTrust(), MAX_TRUST, "--cluster: the operator's trust policy"),
            document(policies.operator(), MAX_POLICY, "the operator's policy"));
  }

  private String boundary() {
    return """
        # The most that any role made by Chandler can do.
        resource "aws_iam_policy" "boundary" {
          name = %s
          policy = %s
        }
        """
        .formatted(
            named("boundary"),
            document(policies.boundary(), MAX_POLICY, "--boundary-allow: the boundary"));
  }

  private String accountRole() {
    return """
        # The role as which Chandler works in this account.
        resource "aws_iam_role" "account" {
          name = %s
          assume_role_policy = %s
        }
        """
        .formatted(
            named("account"),
            document(
                policies.accountTrust(), MAX_TRUST, "--operator and --admin: the trust policy"));
  }

  /**
   * Returns a policy and its attachment. The other attachments depend on the one with the denials,
   * so nothing is allowed before the denials are in force.
   */
  private String attached(String name, List<Statement> statements) {
    var isGuard = name.equals(BootstrapPolicies.SELF);
    return """
        %4$sresource "aws_iam_policy" "%1$s" {
          name = %2$s
          policy = %3$s
        }

        resource "aws_iam_role_policy_attachment" "%1$s" {
          role       = aws_iam_role.account.id
          policy_arn = aws_iam_policy.%1$s.arn
        %5$s}
        """
        .formatted(
            name,
            named(name),
            document(statements, MAX_POLICY, "the policy " + name),
            isGuard
                ? "# Lets chandler doctor read all this, and keeps Chandler from changing any of it.\n"
                : "",
            isGuard
                ? ""
                : "  depends_on = [aws_iam_role_policy_attachment."
                    + BootstrapPolicies.SELF
                    + "]\n");
  }

  private String state() {
    return """
        # The state of the Account's objects, which so survives the cluster.
        resource "aws_kms_key" "state" {
          description         = %s
          enable_key_rotation = true

          lifecycle {
            prevent_destroy = true
          }
        }

        resource "aws_kms_alias" "state" {
          name          = %s
          target_key_id = aws_kms_key.state.id
        }

        resource "aws_s3_bucket" "state" {
          bucket = %s

          lifecycle {
            prevent_destroy = true
          }
        }

        resource "aws_s3_bucket_versioning" "state" {
          bucket = aws_s3_bucket.state.id

          versioning_configuration {
            status = "Enabled"
          }
        }

        resource "aws_s3_bucket_server_side_encryption_configuration" "state" {
          bucket = aws_s3_bucket.state.id

          rule {
            bucket_key_enabled = true

            apply_server_side_encryption_by_default {
              sse_algorithm     = "aws:kms"
              kms_master_key_id = aws_kms_key.state.arn
            }
          }
        }

        resource "aws_s3_bucket_public_access_block" "state" {
          bucket                  = aws_s3_bucket.state.id
          block_public_acls       = true
          block_public_policy     = true
          ignore_public_acls      = true
          restrict_public_buckets = true
        }

        resource "aws_s3_bucket_policy" "state" {
          bucket = aws_s3_bucket_public_access_block.state.bucket
          policy = %s
        }
        """
        .formatted(
            Hcl.quoted("Chandler's state in " + of.bucket()),
            Hcl.quoted("alias/" + of.name() + "-state"),
            Hcl.quoted(of.bucket()),
            document(policies.bucket(), MAX_POLICY, "the bucket's policy"));
  }

  private String manifest() {
    var account =
        ImmutableMap.of(
            "apiVersion",
            Api.API_VERSION,
            "kind",
            "Account",
            "metadata",
            Map.of("name", of.account()),
            "spec",
            of.spec());
    return """
        output "account" {
          description = "The Account's manifest."
          value = yamlencode(%s)
        }
        """
        .formatted(hcl.of(account));
  }

  private String named(String suffix) {
    return Hcl.quoted(of.name() + "-" + suffix);
  }

  private String document(List<Statement> statements, int limit, String what) {
    int length = Statement.document(statements).length();
    if (length > limit) {
      throw new CommandFailure(
          what + " would have " + length + " characters, and IAM allows " + limit);
    }
    return "jsonencode(" + hcl.of(new Document("2012-10-17", statements)) + ")";
  }

  @JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)
  private record Document(String version, List<Statement> statement) {}
}
