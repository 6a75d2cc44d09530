package dev.chandler.reconciler.ledger;

import static java.util.Objects.requireNonNull;

import dev.chandler.core.Address;
import dev.chandler.core.Installation;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Lineage;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.RemoteLedgerStore;
import dev.chandler.core.RemoteLocation;
import dev.chandler.core.RemoteStores;
import dev.chandler.manifests.ObjectKey;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/**
 * Finds and opens the Ledgers of one installation, whether they are in the cluster or in a remote
 * store.
 */
public final class Ledgers {
  /** Where a Ledger is stored, which determines how its owning cluster is identified. */
  public enum Storage {
    /** In the cluster. Tags on the resources say which cluster owns them. */
    IN_CLUSTER,
    /** In a remote store that this cluster owns. */
    OWNED_REMOTE,
    /** In a remote store that another cluster owns. */
    FOREIGN_REMOTE
  }

  private final Installation installation;
  private final ClusterLedgerStore cluster;
  private final RemoteStores remotes;

  public Ledgers(Installation installation, ClusterLedgerStore cluster, RemoteStores remotes) {
    this.installation = installation;
    this.cluster = cluster;
    this.remotes = remotes;
  }

  public String clusterId() {
    return installation.cluster();
  }

  /**
   * An object's address. {@code cloudAccount} is empty for an object that lives in no cloud
   * account.
   */
  public Address address(ObjectKey object, String cloudAccount) {
    return new Address(
        installation.name(), cloudAccount, object.namespace(), object.kind(), object.name());
  }

  /** Where an Account with these outputs keeps its objects' Ledgers. Empty means in the cluster. */
  public Optional<RemoteLocation> remoteOf(Outputs account) {
    return remotes.locationOf(account);
  }

  /** Reads a Ledger afresh, from the location that this cluster has recorded for it. */
  public Ledger open(Address address) {
    return open(address, Optional.empty());
  }

  public static ObjectKey keyOf(Address address) {
    return new ObjectKey(address.kind(), address.namespace(), address.name());
  }

  /** Reads the Ledger of the resource that has or had this address, wherever that has moved. */
  public Ledger present(Address address) {
    var opened = new HashMap<Address, Ledger>();
    var now = MoveRecord.follow(address, it -> opened.computeIfAbsent(it, this::open).entry());
    return requireNonNull(opened.get(now));
  }

  /** The address that the resource has now. */
  public Address follow(Address address) {
    return present(address).address();
  }

  /** The former addresses in an object's Ledger that still lead to that object. */
  public List<Address> aliases(LedgerEntry entry, ObjectKey object) {
    return Lineage.formerIn(entry).stream()
        .filter(it -> !keyOf(it).equals(object) && keyOf(follow(it)).equals(object))
        .toList();
  }

  public Ledger open(ObjectKey object, String accountId) {
    return open(address(object, accountId));
  }

  /**
   * Reads a Ledger afresh, and writes nothing.
   *
   * @param ofAccount where to look for a Ledger of which this cluster has no record
   */
  public Ledger open(Address address, Optional<RemoteLocation> ofAccount) {
    var found = cluster.find(address);
    return locate(found, ofAccount)
        .map(it -> new Ledger(address, remote(it), installation.key()))
        .orElseGet(
            () ->
                new Ledger(
                    address,
                    cluster,
                    installation.key(),
                    found.map(ClusterLedgerStore.Found::stored)));
  }

  /**
   * Says where a Ledger is. For a remote Ledger, this also records the location in the cluster.
   *
   * @param mayOwn false on a standby cluster, which must not claim a store that has no owner yet
   */
  public Storage register(Address address, Optional<RemoteLocation> ofAccount, boolean mayOwn) {
    var location = locate(cluster.find(address), ofAccount);
    location.ifPresent(it -> cluster.point(address, it));
    return location
        .map(it -> mayOwn && owns(it) ? Storage.OWNED_REMOTE : Storage.FOREIGN_REMOTE)
        .orElse(Storage.IN_CLUSTER);
  }

  /**
   * Says where a Ledger is, for a preview. It writes nothing, and assumes that this cluster owns a
   * remote store.
   */
  public Storage assumedStorage(Address address, Optional<RemoteLocation> ofAccount) {
    return locate(cluster.find(address), ofAccount).isPresent()
        ? Storage.OWNED_REMOTE
        : Storage.IN_CLUSTER;
  }

  /** Drops the cluster's pointer to a remote Ledger. Call this once the Ledger has been deleted. */
  public void forget(Address address) {
    cluster.dropPointer(address);
  }

  /**
   * Whether this cluster owns the remote store. If the store has no owner yet, this call claims it.
   */
  public boolean owns(RemoteLocation location) {
    return remote(location).isOwned();
  }

  /** Names a remote store in messages. */
  public String url(RemoteLocation location) {
    return remote(location).url();
  }

  /**
   * Makes this cluster the owner of a remote store, and records the location of every Ledger in it,
   * including retained ones.
   */
  public void takeOver(RemoteLocation location) {
    var store = remote(location);
    var addresses = store.list();
    // Opening one Ledger proves that this cluster has the key. Without the key, a takeover would
    // only lock out the cluster that has it.
    addresses.stream().findFirst().ifPresent(any -> new Ledger(any, store, installation.key()));
    store.takeOver();
    addresses.forEach(address -> cluster.point(address, location));
  }

  /**
   * The addresses of an Account's Ledgers that are stored in the cluster, including those of
   * retained objects.
   */
  public List<Address> inCluster(String account, String cloudAccount) {
    return cluster.list().stream()
        .filter(it -> it.remote().isEmpty() && it.address().cloudAccount().equals(cloudAccount))
        .map(ClusterLedgerStore.Listed::address)
        .filter(it -> open(it).entry().belongsTo(account))
        .toList();
  }

  /** Every Ledger that this cluster knows of. */
  public List<ClusterLedgerStore.Listed> list() {
    return cluster.list();
  }

  /** The same, for the objects of one namespace. */
  public List<ClusterLedgerStore.Listed> list(String namespace) {
    return cluster.list(namespace);
  }

  /**
   * Moves a Ledger from the cluster to a remote store. The copy in the cluster stays authoritative
   * until a pointer replaces it, which happens only if that copy is unchanged.
   */
  public void move(Address address, RemoteLocation location) {
    cluster
        .read(address)
        .ifPresent(
            stored -> {
              remote(location).receive(address, stored.sealed());
              cluster.replaceWithPointer(address, location, stored.version());
            });
  }

  /**
   * A Ledger's remote location, or empty if it is in the cluster. If the cluster's record and the
   * Account point to the same store, the Account's settings for reaching it win, since they are
   * newer.
   */
  private Optional<RemoteLocation> locate(
      Optional<ClusterLedgerStore.Found> found, Optional<RemoteLocation> ofAccount) {
    return found
        .map(
            record ->
                record
                    .remote()
                    .map(known -> ofAccount.filter(it -> url(it).equals(url(known))).orElse(known)))
        .orElse(ofAccount);
  }

  private RemoteLedgerStore remote(RemoteLocation location) {
    return remotes.open(location, installation);
  }
}
