package dev.chandler.aws.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.iam.model.NoSuchEntityException;

/**
 * Checks that IAM has an OIDC provider for each cluster. If the service account exists, also
 * exchanges a token as a pod would.
 */
record WebIdentityProof(AwsGateways gateways, RoleSession session, TrustPolicy trust)
    implements ProofStep {
  private static final int SHORTEST_SESSION = 900;

  @Override
  public String fingerprint() {
    return Json.digest(
        List.of(session, trust.issuers(), String.join(",", trust.serviceAccounts())));
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var aws = gateways.aws();
    // Another AWS account's OIDC providers cannot be read from this account.
    if (session.roleArn().contains("::" + trust.account().accountId() + ":")) {
      trust.issuers().forEach(issuer -> checkProvider(issuer, aws));
    }
    var absent = new ArrayList<String>();
    for (var name : trust.serviceAccounts()) {
      gateways
          .tokens()
          .forSts(trust.namespace(), name)
          .ifPresentOrElse(it -> exchange(name, it, aws), () -> absent.add(name));
    }
    return new Progress.Done(
        absent.isEmpty()
            ? Outputs.NONE
            : Outputs.note(
                "token",
                "No token was tried, since there is no service account "
                    + String.join(" or ", absent)
                    + " yet"));
  }

  private void checkProvider(String issuer, Aws aws) {
    var audience = PodToken.WEB_IDENTITY.audience();
    var fix =
        "Give IAM an OIDC provider for "
            + issuer
            + " with the client id "
            + audience
            + ", and run chandler reconcile.";
    try {
      var provider =
          aws.iam(session.connection())
              .getOpenIDConnectProvider(
                  request -> request.openIDConnectProviderArn(trust.providerArn(issuer)));
      if (!provider.clientIDList().contains(audience)) {
        throw Failure.permanent(
            Reason.CloudRefused, trust.providerArn(issuer) + " does not take " + audience, fix);
      }
    } catch (NoSuchEntityException e) {
      // The OIDC provider may still be being created, in the same change as the cluster.
      throw Failure.notYetVisible("There is no " + trust.providerArn(issuer) + ". " + fix);
    } catch (SdkException e) {
      throw AwsErrors.triage("reading " + trust.providerArn(issuer), e);
    }
  }

  private void exchange(String serviceAccount, String token, Aws aws) {
    var claims = Base64.getUrlDecoder().decode(Splitter.on('.').splitToList(token).get(1));
    var issuer = Json.read(new String(claims, UTF_8)).path("iss").asText();
    if (!trust.issuers().contains(issuer)) {
      throw Failure.invalid(
          "spec.delivery",
          "this cluster's tokens come from "
              + issuer
              + ", which the Account does not list as an oidcIssuer",
          "Add this cluster to the Account's spec.clusters.");
    }
    try {
      aws.sts(session.connection())
          .assumeRoleWithWebIdentity(
              request ->
                  request
                      .roleArn(session.roleArn())
                      .roleSessionName(session.name())
                      .durationSeconds(SHORTEST_SESSION)
                      .webIdentityToken(token));
    } catch (SdkException e) {
      var doing = "assuming " + session.roleArn() + " as service account " + serviceAccount;
      throw AwsErrors.code(e).matches("AccessDenied|InvalidIdentityToken|IDP.*")
          ? Failure.notYetVisible(AwsErrors.describe(doing, e))
          : AwsErrors.triage(doing, e);
    }
  }
}
