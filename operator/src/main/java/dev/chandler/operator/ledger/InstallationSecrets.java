package dev.chandler.operator.ledger;

import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.Installation;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;

/** Keeps an installation's name and key in Secrets. */
public final class InstallationSecrets {
  private static final String NAME_SECRET = "chandler-installation";

  private InstallationSecrets() {}

  /**
   * Returns the installation. On the operator's first start, this creates the Ledgers' key and
   * records the name, which may not change afterwards.
   */
  public static Installation establish(KubernetesClient client, String name) {
    new KeySecret(client).establish();
    ImmutableSecrets.createOnce(client, Api.NAMESPACE, NAME_SECRET, () -> Map.of("name", name));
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

  /**
   * Returns the installation's name, or empty if the operator has never started in this cluster.
   */
  public static Optional<String> nameIn(KubernetesClient client) {
    return new DirectLookup(client)
        .secret(Api.NAMESPACE, NAME_SECRET)
        .map(it -> Secrets.content(it).get("name"));
  }

  public static String clusterOf(KubernetesClient client) {
    return client.namespaces().withName("kube-system").require().getMetadata().getUid();
  }

  private static String field(KubernetesClient client, String secret, String key) {
    return new DirectLookup(client)
        .secret(Api.NAMESPACE, secret)
        .map(it -> Secrets.content(it).get(key))
        .orElseThrow(
            () ->
                Failure.permanent(
                    Reason.LedgerUnreadable,
                    "There is no Secret "
                        + Api.NAMESPACE
                        + "/"
                        + secret
                        + " with a key \""
                        + key
                        + "\"",
                    "Restore it, or start the operator for the first time."));
  }
}
