package dev.chandler.operator.ledger;

import dev.chandler.core.Address;
import dev.chandler.core.Ledger;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.install.Manifests;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** Finds and opens the Ledgers of one installation, in the cluster or in S3. */
public final class Ledgers {
  private final Installation installation;
  private final SecretStore cluster;
  private final Aws aws;

  public Ledgers(KubernetesClient client, Installation installation, Aws aws) {
    this.installation = installation;
    this.cluster = new SecretStore(client, Manifests.NAMESPACE);
    this.aws = aws;
  }

  /** For a command: with the caller's own rights in the cluster, and credentials for S3. */
  public static Ledgers asAdministrator(KubernetesClient client) {
    return new Ledgers(
        client, Installation.read(client), new Aws(DefaultCredentialsProvider.builder().build()));
  }

  /** The cloud account is empty for an object that lives in none. */
  public Address address(ObjectKey object, String cloudAccount) {
    return new Address(
        installation.name(), cloudAccount, object.namespace(), object.kind(), object.name());
  }

  /** Reads a Ledger afresh, from where this cluster knows it to be. */
  public Ledger open(Address address) {
    return open(address, Optional.empty());
  }

  public Ledger open(ObjectKey object, String accountId) {
    return open(address(object, accountId));
  }

  /**
   * Reads a Ledger afresh. Writes nothing.
   *
   * @param accounts where the object's Account keeps state, for one that this cluster has not seen
   */
  public Ledger open(Address address, Optional<Home> accounts) {
    var found = cluster.find(address);
    var key = installation.key();
    return locate(found, accounts)
        .map(home -> new Ledger(address, s3(home), key))
        .orElseGet(() -> new Ledger(address, cluster, key, found.map(SecretStore.Found::stored)));
  }

  /** Where a Ledger is, and for one in S3 whether this cluster may write it. */
  public enum Custody {
    IN_CLUSTER,
    OWNED_IN_S3,
    ANOTHERS_IN_S3
  }

  /** Records where a Ledger in S3 is. */
  public Custody enrol(Address address, Optional<Home> accounts) {
    var home = locate(cluster.find(address), accounts);
    home.ifPresent(it -> cluster.point(address, it));
    return home.map(it -> s3(it).isOwned() ? Custody.OWNED_IN_S3 : Custody.ANOTHERS_IN_S3)
        .orElse(Custody.IN_CLUSTER);
  }

  /** The same, for a preview: it writes nothing, and takes state in S3 to be this cluster's. */
  public Custody custody(Address address, Optional<Home> accounts) {
    return locate(cluster.find(address), accounts).isPresent()
        ? Custody.OWNED_IN_S3
        : Custody.IN_CLUSTER;
  }

  /** Call once a Ledger has been deleted. */
  public void forget(Address address) {
    cluster.dropPointer(address);
  }

  public boolean owns(Home home) {
    return s3(home).isOwned();
  }

  /** Makes this cluster the owner, and learns of all that is there, retained objects too. */
  public void takeOver(Home home) {
    var store = s3(home);
    var addresses = store.list();
    // Without the key, this cluster could only lock out the one that has it.
    addresses.stream().findFirst().ifPresent(any -> new Ledger(any, store, installation.key()));
    store.takeOver();
    addresses.forEach(address -> cluster.point(address, home));
  }

  /** The Ledgers of an Account's objects that are in the cluster, retained ones too. */
  public List<Address> inCluster(String account, String cloudAccount) {
    return cluster.list().stream()
        .filter(it -> it.home().isEmpty() && it.address().cloudAccount().equals(cloudAccount))
        .map(SecretStore.Listed::address)
        .filter(
            address ->
                Optional.ofNullable(open(address).entry().basis())
                    .flatMap(it -> it.spec().text("account"))
                    .equals(Optional.of(account)))
        .toList();
  }

  /** Every Ledger that this cluster knows of. */
  public List<SecretStore.Listed> list() {
    return cluster.list();
  }

  /** The cluster's copy stays the true one until it is replaced, unchanged, by a pointer. */
  public void move(Address address, Home home) {
    cluster
        .read(address)
        .ifPresent(
            stored -> {
              s3(home).receive(address, stored.sealed());
              cluster.moved(address, home, stored.version());
            });
  }

  public String clusterId() {
    return installation.cluster();
  }

  /** Empty for the cluster. The Account's way to a bucket is fresher than a pointer's. */
  private static Optional<Home> locate(Optional<SecretStore.Found> found, Optional<Home> accounts) {
    return found
        .map(
            secret ->
                secret
                    .home()
                    .map(
                        known ->
                            accounts
                                .filter(it -> it.bucket().equals(known.bucket()))
                                .orElse(known)))
        .orElse(accounts);
  }

  private S3Store s3(Home home) {
    return new S3Store(home, installation, aws);
  }
}
