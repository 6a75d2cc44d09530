package dev.chandler.install.doctor;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.EksCluster;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.permissions.AccountInspector;
import dev.chandler.aws.permissions.PermissionScope;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Checks that IAM accepts the tokens of the Account's clusters. */
record OidcChecks(String subject, PermissionScope scope, AccountInspector inspector) {
  /** Checks that the Account lists this cluster's issuer. This needs no AWS credentials. */
  static List<Finding> listing(String subject, AccountSpec spec, Optional<String> own) {
    var check = new Check("issuer", subject);
    var listed =
        spec.clusters().stream().map(EksCluster::oidcIssuer).filter(Objects::nonNull).toList();
    if (listed.isEmpty()) {
      return List.of();
    }
    if (own.isEmpty()) {
      return List.of(
          check.notChecked(
              "the cluster does not tell you its issuer",
              "Run this as someone who may get /.well-known/openid-configuration."));
    }
    return List.of(
        listed.contains(own.get())
            ? check.passed("lists this cluster's, " + own.get())
            : check.failed(
                "this cluster's tokens come from " + own.get() + ", which it does not list",
                "Add this cluster to its spec.clusters, with that oidcIssuer."));
  }

  List<Finding> findings() {
    return scope.issuers().stream().map(this::provider).toList();
  }

  private Finding provider(String issuer) {
    var check = new Check("oidc", subject);
    var arn = scope.providerArn(issuer);
    return check.inAws(
        inspector.clientIds(arn),
        clients ->
            clients.contains(Oidc.AUDIENCE)
                ? check.passed("IAM takes tokens from " + issuer)
                : check.failed(
                    arn + " does not take the audience " + Oidc.AUDIENCE,
                    "aws iam add-client-id-to-open-id-connect-provider --open-id-connect-provider-arn "
                        + arn
                        + " --client-id "
                        + Oidc.AUDIENCE),
        () ->
            check.failed(
                "IAM has no OIDC provider for " + issuer,
                "aws iam create-open-id-connect-provider --url "
                    + issuer
                    + " --client-id-list "
                    + Oidc.AUDIENCE));
  }
}
