package dev.chandler.operator.ledger;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.function.Consumer;

/** Lists the Secrets of a namespace a page at a time, since they may not all fit in memory. */
record SecretPages(KubernetesClient client, String namespace) {
  private static final long PAGE_SIZE = 200;

  void forEach(String labelSelector, Consumer<Secret> action) {
    String next = null;
    do {
      var page =
          client
              .secrets()
              .inNamespace(namespace)
              .list(
                  new ListOptionsBuilder()
                      .withLabelSelector(labelSelector)
                      .withLimit(PAGE_SIZE)
                      .withContinue(next)
                      .build());
      page.getItems().forEach(action);
      next = page.getMetadata().getContinue();
    } while (!Strings.isNullOrEmpty(next));
  }
}
