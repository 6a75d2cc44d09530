package dev.chandler.operator.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.chandler.api.Api;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerStore;
import dev.chandler.core.Outputs;
import dev.chandler.core.RemoteLocation;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a Secret for each Ledger in Chandler's namespace. The Secret has no owner, so it is never
 * garbage-collected.
 */
public final class SecretLedgerStore implements ClusterLedgerStore {
  private static final String LEDGER = "ledger";
  private static final String HOME = "home";
  private static final String LABEL = Api.GROUP + "/ledger";
  private static final String ADDRESS = Api.GROUP + "/address";
  private static final String NAMESPACE = Api.GROUP + "/namespace";
  private static final String UNLABELLED = LABEL + ",!" + NAMESPACE;

  private final KubernetesClient client;
  private final String namespace;

  public SecretLedgerStore(KubernetesClient client, String namespace) {
    this.client = client;
    this.namespace = namespace;
  }

  @Override
  public List<Listed> list() {
    return select(LABEL);
  }

  /** A record that an earlier release wrote lacks the label until {@link #labelOlderRecords}. */
  @Override
  public List<Listed> list(String objectsNamespace) {
    // In this order, a record that gains the label in between is not missed.
    var unlabelled = select(UNLABELLED);
    return Stream.concat(
            unlabelled.stream(), select(LABEL + "," + NAMESPACE + "=" + objectsNamespace).stream())
        .filter(it -> it.address().namespace().equals(objectsNamespace))
        .distinct()
        .toList();
  }

  private List<Listed> select(String labels) {
    var all = new ArrayList<Listed>();
    new SecretPages(client, namespace).forEach(labels, it -> all.add(listed(it)));
    return all;
  }

  /**
   * Gives each record that lacks it its namespace as a label. No content changes, and nothing
   * outside this cluster, so a standby cluster may do it too.
   */
  public void labelOlderRecords() {
    new SecretPages(client, namespace).forEach(UNLABELLED, this::label);
  }

  private void label(Secret secret) {
    var labelled =
        secret
            .edit()
            .editMetadata()
            .addToLabels(NAMESPACE, listed(secret).address().namespace())
            .endMetadata()
            .build();
    try {
      var _ = client.resource(labelled).update();
    } catch (KubernetesClientException e) {
      // The update names the version that was listed, and so never undoes a write or a deletion.
      if (e.getCode() != 409 && e.getCode() != 404) {
        throw e;
      }
    }
  }

  @Override
  public Optional<Found> find(Address address) {
    return secret(address)
        .map(
            it ->
                new Found(
                    listed(it).remote(),
                    new Stored(
                        it.getData().getOrDefault(LEDGER, ""),
                        it.getMetadata().getResourceVersion())));
  }

  @Override
  public String write(Address address, String sealed, @Nullable String expected) {
    return put(address, Map.of(LEDGER, sealed), expected);
  }

  @Override
  public void replaceWithPointer(Address address, RemoteLocation location, String expected) {
    put(address, pointer(location), expected);
  }

  @Override
  public void point(Address address, RemoteLocation location) {
    var existing = secret(address);
    if (existing.isEmpty()
        || listed(existing.get()).remote().filter(it -> !it.equals(location)).isPresent()) {
      put(
          address,
          pointer(location),
          existing.map(it -> it.getMetadata().getResourceVersion()).orElse(null));
    }
  }

  @Override
  public void delete(Address address, String expected) {
    client
        .secrets()
        .inNamespace(namespace)
        .withName(name(address))
        .lockResourceVersion(expected)
        .delete();
  }

  @Override
  public void dropPointer(Address address) {
    secret(address)
        .filter(it -> it.getData().containsKey(HOME))
        .ifPresent(it -> delete(address, it.getMetadata().getResourceVersion()));
  }

  private String put(Address address, Map<String, String> data, @Nullable String expected) {
    var secret =
        Secrets.of(namespace, name(address), Map.of())
            .edit()
            .withData(data)
            .editMetadata()
            .addToLabels(LABEL, address.kind())
            .addToLabels(NAMESPACE, address.namespace())
            .addToAnnotations(ADDRESS, address.path())
            .withResourceVersion(expected)
            .endMetadata()
            .build();
    try {
      var written =
          expected == null ? client.resource(secret).create() : client.resource(secret).update();
      return written.getMetadata().getResourceVersion();
    } catch (KubernetesClientException e) {
      throw e.getCode() == 409
          ? LedgerStore.conflict()
          : Failure.temporary("The Ledger could not be written: " + e.getMessage());
    }
  }

  private Optional<Secret> secret(Address address) {
    return new DirectLookup(client).secret(namespace, name(address));
  }

  private static Map<String, String> pointer(RemoteLocation location) {
    return Map.of(HOME, Base64.getEncoder().encodeToString(Json.write(location).getBytes(UTF_8)));
  }

  private static Listed listed(Secret secret) {
    var location =
        Optional.ofNullable(Secrets.content(secret).get(HOME))
            .map(json -> new RemoteLocation(Json.read(json, Outputs.class)));
    return new Listed(
        Address.parse(requireNonNull(secret.getMetadata().getAnnotations().get(ADDRESS))),
        location);
  }

  private static String name(Address address) {
    return "ledger-" + address.digest().substring(0, 40);
  }
}
