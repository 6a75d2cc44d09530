package dev.chandler.e2e.account;

import static com.google.common.collect.MoreCollectors.onlyElement;

import dev.chandler.api.Api;
import dev.chandler.aws.Oidc;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;

/** Gives the operator the variables and the token that EKS's own webhook would, and no keys. */
record Irsa(Rig rig) {
  void install(String role) throws IOException {
    var variables = new HashMap<>(rig.sandbox.operatorEnvironment());
    variables.keySet().removeAll(List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
    variables.put("AWS_ENDPOINT_URL_STS", rig.gateway().address().toString());
    variables.put("AWS_ROLE_ARN", role);
    variables.put("AWS_WEB_IDENTITY_TOKEN_FILE", "/tmp/token");
    new Team(rig, Api.NAMESPACE).createSecret("irsa", variables);
    rig.chandler(
            "install",
            "--name=prod",
            "--replicas=1",
            "--operator-arg=--drift-interval=99999h",
            "--env-secret=irsa",
            "--role-arn=" + role)
        .ok();
  }

  void deliverToken() throws IOException {
    var token =
        rig.kubectl(
                "create", "token", "chandler", "-n", Api.NAMESPACE, "--audience=" + Oidc.AUDIENCE)
            .ok();
    try (var pods = Files.list(rig.file("pods"))) {
      Files.writeString(pods.collect(onlyElement()).resolve("tmp/token"), token.strip());
    }
  }
}
