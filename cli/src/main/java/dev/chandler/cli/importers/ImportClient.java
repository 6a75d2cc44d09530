package dev.chandler.cli.importers;

import dev.chandler.api.ImportRequest;
import dev.chandler.core.CommandFailure;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Sends ImportRequests to the operator, in the client's namespace, and waits for the answers. */
record ImportClient(KubernetesClient client, Duration timeout) {
  ImportRequest.Answer ask(ImportRequest.Spec question) {
    var request = client.resource(send(question));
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
  private ImportRequest send(ImportRequest.Spec question) {
    var request = new ImportRequest();
    request.setMetadata(
        new ObjectMetaBuilder()
            .withNamespace(client.getNamespace())
            .withName("import-" + UUID.randomUUID())
            .build());
    request.setSpec(question);
    try {
      return client.resource(request).createOr(_ -> request);
    } catch (KubernetesClientException e) {
      if (e.getCode() == 404) {
        throw new CommandFailure(
            "there is no namespace "
                + client.getNamespace()
                + ", or this release of Chandler is not installed in the cluster");
      }
      throw e;
    }
  }
}
