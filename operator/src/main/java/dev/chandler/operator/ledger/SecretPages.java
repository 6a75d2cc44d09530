package dev.chandler.operator.ledger;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.function.Consumer;

/** Lists the Secrets of a namespace a page at a time, since they may not all fit in memory. */
public record SecretPages(KubernetesClient client, String namespace, long pageSize) {
  private static final long USUAL_PAGE_SIZE = 200;

  SecretPages(KubernetesClient client, String namespace) {
    this(client, namespace, USUAL_PAGE_SIZE);
  }

  public void forEach(String labelSelector, Consumer<Secret> action) {
    String next = null;
    do {
      var page =
          client
              .secrets()
              .inNamespace(namespace)
              .list(
                  new ListOptionsBuilder()
                      .withLabelSelector(labelSelector)
                      .withLimit(pageSize)
                      .withContinue(next)
                      .build());
      page.getItems().forEach(action);
      next = page.getMetadata().getContinue();
    } while (!Strings.isNullOrEmpty(next));
  }
}
