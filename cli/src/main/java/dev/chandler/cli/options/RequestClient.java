package dev.chandler.cli.options;

import com.google.common.base.Ascii;
import dev.chandler.core.CommandFailure;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Sends a short-lived request to the operator, waits for its answer, and deletes it. */
public record RequestClient(KubernetesClient client, String namespace, Duration timeout) {
  /** Asks the question in this request, which must be new and empty. */
  public <Q, A, R extends CustomResource<Q, A>> A ask(R empty, Q question) {
    empty.setSpec(question);
    var request = client.resource(send(empty));
    try {
      return request
          .waitUntilCondition(
              it -> it != null && it.getStatus() != null, timeout.toSeconds(), TimeUnit.SECONDS)
          .getStatus();
    } catch (KubernetesClientTimeoutException e) {
      throw new CommandFailure("the operator did not answer in time. Is it running?");
    } finally {
      request.delete();
    }
  }

  /** The name is chosen here, so that a retried create does not make a second request. */
  private <R extends CustomResource<?, ?>> R send(R request) {
    var purpose = Ascii.toLowerCase(request.getKind().replace("Request", ""));
    request.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(namespace)
            .withName(purpose + "-" + UUID.randomUUID())
            .build());
    try {
      return client.resource(request).createOr(_ -> request);
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        throw new CommandFailure(
            "there is no namespace "
                + namespace
                + ", or this release of Chandler is not installed in the cluster");
      }
      throw e;
    }
  }
}
