package dev.chandler.operator.ledger;

import dev.chandler.core.Failure;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.install.Manifests;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;

/**
 * Who this Chandler is.
 *
 * @param cluster the UID of kube-system, which no backup carries to another cluster
 */
public record Installation(String name, String cluster, LedgerKey key) {

  private static final String NAME_SECRET = "chandler-installation";

  /**
   * At the first start this makes the key, and records the name. The name may not change
   * afterwards.
   */
  public static Installation establish(KubernetesClient client, String name) {
    new KeySecret(client).establish();
    Secrets.createOnce(client, Manifests.NAMESPACE, NAME_SECRET, () -> Map.of("name", name));
    var installation = read(client);
    if (!installation.name().equals(name)) {
      throw Failure.permanent(
          Reason.LedgerUnreadable,
          "This cluster's installation is named " + installation.name(),
          "Under another name it would find none of its resources.");
    }
    return installation;
  }

  public static Installation read(KubernetesClient client) {
    return new Installation(
        field(client, NAME_SECRET, "name"),
        clusterOf(client),
        new LedgerKey(new KeySecret(client)::read));
  }

  /** Empty until the operator has first started. */
  public static Optional<String> nameIn(KubernetesClient client) {
    return Lookups.direct(client)
        .secret(Manifests.NAMESPACE, NAME_SECRET)
        .map(it -> Secrets.content(it).get("name"));
  }

  public static String clusterOf(KubernetesClient client) {
    return client.namespaces().withName("kube-system").require().getMetadata().getUid();
  }

  private static String field(KubernetesClient client, String secret, String key) {
    return Lookups.direct(client)
        .secret(Manifests.NAMESPACE, secret)
        .map(it -> Secrets.content(it).get(key))
        .orElseThrow(
            () ->
                Failure.permanent(
                    Reason.LedgerUnreadable,
                    "There is no Secret "
                        + Manifests.NAMESPACE
                        + "/"
                        + secret
                        + " with a key \""
                        + key
                        + "\"",
                    "Restore it, or start the operator for the first time."));
  }
}
