package dev.chandler.sandbox.emulation;

import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestSpecBuilder;
import java.nio.file.Files;
import java.time.Instant;

/** Tokens of a team's service accounts: the API server's, and some that it would never issue. */
record Tokens(Team team) {
  String of(String serviceAccount, String audience) {
    return request(serviceAccount, new TokenRequestSpecBuilder().withAudiences(audience));
  }

  /** Makes a pod with the service account, and returns the token that it would be given. */
  String ofPod(String serviceAccount, String audience) {
    ensure(serviceAccount);
    var pod =
        team.create(
            new PodBuilder()
                .withNewMetadata()
                .withNamespace(team.namespace())
                .withGenerateName("app-")
                .endMetadata()
                .withNewSpec()
                .withServiceAccountName(serviceAccount)
                .addToContainers(new ContainerBuilder().withName("app").withImage("app").build())
                .endSpec());
    return request(
        serviceAccount,
        new TokenRequestSpecBuilder()
            .withAudiences(audience)
            .withNewBoundObjectRef("v1", "Pod", pod.getMetadata().getName(), null));
  }

  /** The API server issues none that lasts under ten minutes. */
  String expired(String token) {
    return with(token, "exp", Instant.now().minusSeconds(600).getEpochSecond());
  }

  /** With one claim changed, and signed by the sandbox's own key. */
  String with(String token, String claim, Object value) {
    return signed(token, "tokens", claim, value);
  }

  /** The same claims, signed by a key that the API server does not use for tokens. */
  String signedByAnother(String token) {
    return signed(token, "server", "jti", "another");
  }

  private String signed(String token, String key, String claim, Object value) {
    return Emulator.io(
        () -> {
          var old = SignedJWT.parse(token);
          var claims = new JWTClaimsSet.Builder(old.getJWTClaimsSet()).claim(claim, value).build();
          var jwt = new SignedJWT(old.getHeader(), claims);
          var pem = Files.readString(team.emulator().file("pki/" + key + ".key"));
          jwt.sign(new RSASSASigner(JWK.parseFromPEMEncodedObjects(pem).toRSAKey()));
          return jwt.serialize();
        });
  }

  private String request(String serviceAccount, TokenRequestSpecBuilder spec) {
    ensure(serviceAccount);
    return team.emulator()
        .kube()
        .serviceAccounts()
        .inNamespace(team.namespace())
        .withName(serviceAccount)
        .tokenRequest(new TokenRequestBuilder().withSpec(spec.build()).build())
        .getStatus()
        .getToken();
  }

  private void ensure(String serviceAccount) {
    team.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + serviceAccount + "}}");
  }
}
