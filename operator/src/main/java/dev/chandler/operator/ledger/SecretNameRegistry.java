package dev.chandler.operator.ledger;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.Api;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.NameClaims;
import dev.chandler.core.NameRegistry;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Map;
import java.util.Optional;

/**
 * Records each claim on a name as a Secret in Chandler's namespace, so that only one claimant can
 * succeed in creating it. A name is free again once its holder's Ledger no longer lists it.
 */
public record SecretNameRegistry(KubernetesClient client, Ledgers ledgers) implements NameRegistry {
  private static final String HOLDER = "holder";

  @Override
  public Optional<Address> holder(String name) {
    return find(name).flatMap(it -> liveHolder(it, name));
  }

  @Override
  public Address claim(String name, Address claimant) {
    var existing = find(name);
    if (existing.map(SecretNameRegistry::addressIn).equals(Optional.of(claimant))) {
      return claimant;
    }
    // The claim may name an address from which the claimant has moved.
    var holder = existing.flatMap(it -> liveHolder(it, name)).filter(it -> !it.equals(claimant));
    if (holder.isPresent()) {
      return holder.get();
    }
    var secret =
        Secrets.of(Api.NAMESPACE, secretName(name), Map.of(HOLDER, claimant.path(), "name", name));
    try {
      existing.ifPresent(
          it -> secret.getMetadata().setResourceVersion(it.getMetadata().getResourceVersion()));
      var _ =
          existing.isPresent()
              ? client.resource(secret).update()
              : client.resource(secret).create();
      return claimant;
    } catch (KubernetesClientException e) {
      if (e.getCode() != 409 && e.getCode() != 404) {
        throw e;
      }
      return holder(name)
          .orElseThrow(
              () ->
                  Failure.temporary("Another object has just claimed a name that this one needs"));
    }
  }

  @Override
  public void release(String name, Address claimant) {
    find(name)
        .filter(it -> addressIn(it).equals(claimant))
        .ifPresent(
            it ->
                client
                    .resource(it)
                    .lockResourceVersion(it.getMetadata().getResourceVersion())
                    .delete());
  }

  private Optional<Address> liveHolder(Secret claim, String name) {
    return Optional.of(ledgers.present(addressIn(claim)))
        .filter(it -> NameClaims.lists(it.entry(), name))
        .map(Ledger::address);
  }

  private Optional<Secret> find(String name) {
    return new DirectLookup(client).secret(Api.NAMESPACE, secretName(name));
  }

  private static Address addressIn(Secret claim) {
    return Address.parse(requireNonNull(Secrets.content(claim).get(HOLDER)));
  }

  private static String secretName(String name) {
    return "claim-" + Json.digest(name).substring(0, 40);
  }
}
