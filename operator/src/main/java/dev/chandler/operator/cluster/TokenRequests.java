package dev.chandler.operator.cluster;

import dev.chandler.aws.ServiceAccountTokens;
import dev.chandler.aws.identity.PodToken;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Optional;

/**
 * Requests service account tokens from the API server. Their audience is STS, so they give no
 * access to the cluster.
 */
public record TokenRequests(KubernetesClient client) implements ServiceAccountTokens {
  private static final long SHORTEST_LIFE = 600;

  @Override
  public Optional<String> forSts(String namespace, String serviceAccount) {
    var request =
        new TokenRequestBuilder()
            .withNewSpec()
            .withAudiences(PodToken.WEB_IDENTITY.audience())
            .withExpirationSeconds(SHORTEST_LIFE)
            .endSpec()
            .build();
    try {
      return Optional.of(
          client
              .serviceAccounts()
              .inNamespace(namespace)
              .withName(serviceAccount)
              .tokenRequest(request)
              .getStatus()
              .getToken());
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
