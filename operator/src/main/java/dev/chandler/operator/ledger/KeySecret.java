package dev.chandler.operator.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.core.Failure;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Map;
import java.util.Optional;

/**
 * The Secret that holds the Ledgers' key. The Secret is immutable, so changing the key deletes and
 * recreates it. A second Secret holds the keys meanwhile, so that a crash cannot lose them.
 */
public record KeySecret(KubernetesClient client) {
  static final String NAME = "chandler-ledger-key";
  private static final String INTERIM = NAME + "-next";
  private static final String KEY = "key";
  private static final String EARLIER = "earlier";

  /** Creates the first key, unless a key exists. */
  void establish() {
    if (content(NAME).or(() -> content(INTERIM)).isEmpty()) {
      ImmutableSecrets.createOnce(client, Api.NAMESPACE, NAME, this::firstKey);
    }
  }

  public LedgerKey.Ring read() {
    var content =
        content(NAME)
            .or(() -> content(INTERIM))
            .or(() -> content(NAME))
            .filter(it -> it.containsKey(KEY))
            .orElseThrow(
                () ->
                    Failure.permanent(
                        Reason.LedgerUnreadable,
                        "There is no Secret "
                            + Api.NAMESPACE
                            + "/"
                            + NAME
                            + " with a key \""
                            + KEY
                            + "\"",
                        "Restore it, or start the operator for the first time."));
    return new LedgerKey.Ring(
        requireNonNull(content.get(KEY)).strip(),
        content.getOrDefault(EARLIER, "").lines().toList());
  }

  /**
   * Makes this the key that seals Ledgers. The earlier keys are kept, to open Ledgers that have not
   * been sealed again yet.
   */
  public void change(String key) {
    var ring = read();
    var secrets = client.secrets().inNamespace(Api.NAMESPACE);
    if (!ring.current().equals(key)) {
      var next =
          new LedgerKey.Ring(
              key, Lists.asList(ring.current(), ring.earlier().toArray(String[]::new)));
      store(NAME, ring);
      secrets.withName(INTERIM).delete();
      store(INTERIM, next);
      secrets.withName(NAME).delete();
    }
    store(NAME, read());
    secrets.withName(INTERIM).delete();
  }

  private void store(String name, LedgerKey.Ring ring) {
    ImmutableSecrets.createOnce(
        client,
        Api.NAMESPACE,
        name,
        () -> Map.of(KEY, ring.current(), EARLIER, String.join("\n", ring.earlier())));
  }

  private Optional<Map<String, String>> content(String name) {
    return new DirectLookup(client).secret(Api.NAMESPACE, name).map(Secrets::content);
  }

  private Map<String, String> firstKey() {
    if (!new SecretLedgerStore(client, Api.NAMESPACE).list().isEmpty()) {
      throw Failure.permanent(
          Reason.LedgerUnreadable,
          "Namespace " + Api.NAMESPACE + " has Ledgers but not their key",
          "Restore the Secret " + NAME + ": a new key could open none of them.");
    }
    return Map.of(KEY, LedgerKey.generate());
  }
}
