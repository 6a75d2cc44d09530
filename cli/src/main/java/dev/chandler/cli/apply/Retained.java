package dev.chandler.cli.apply;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Strings;
import dev.chandler.api.ChandlerObject;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.install.Manifests;
import dev.chandler.operator.ledger.SecretStore;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Comparator;
import java.util.List;

/** What is kept in the cloud for an object that has gone. */
record Retained(String namespace, String kind, String name, String accountId, String state) {
  /** It reads the list of Ledgers, which takes an administrator's rights. */
  static List<Retained> list(KubernetesClient client, boolean allNamespaces) {
    var present =
        KindType.ALL.stream()
            .<ChandlerObject<?>>flatMap(
                kind ->
                    client.resources(kind.objectType()).inAnyNamespace().list().getItems().stream())
            .map(it -> List.of(ObjectKey.of(it), Strings.nullToEmpty(it.status().accountId())))
            .collect(toSet());
    return new SecretStore(client, Manifests.NAMESPACE)
        .list().stream()
            .map(
                it ->
                    new Retained(
                        it.address().namespace(),
                        it.address().kind(),
                        it.address().name(),
                        it.address().cloudAccount(),
                        it.home().map(home -> "s3://" + home.bucket()).orElse("the cluster")))
            .filter(
                it ->
                    !it.namespace().isEmpty()
                        && (allNamespaces || it.namespace().equals(client.getNamespace())))
            .filter(it -> !present.contains(List.of(it.key(), it.accountId())))
            .sorted(Comparator.comparing(it -> it.key().toString()))
            .toList();
  }

  private ObjectKey key() {
    return new ObjectKey(kind, namespace, name);
  }

  @Override
  public String toString() {
    return key() + "  in AWS account " + accountId + ", with its state in " + state;
  }
}
