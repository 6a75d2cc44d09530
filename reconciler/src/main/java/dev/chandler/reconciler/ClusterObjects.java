package dev.chandler.reconciler;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.StartsAsCopy;
import dev.chandler.manifests.EphemeralNamespace;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ObjectSource;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one reconcile or preview sees it. This turns the referrer's references into keys,
 * and passes each question on to the class that answers it. They all read through one {@link
 * SeenObjects}, so their answers agree.
 */
final class ClusterObjects implements ObjectSource {
  private final Kinds kinds;
  private final String namespace;
  private final ClusterReader reader;
  private final Ledgers ledgers;
  private final SeenObjects seen;
  private final ProvenOutputs proven;
  private final PresentNames names;
  private final Availability availability;
  private final FollowedSettings followed;
  private final ReferenceResolver resolver;

  private boolean referrerIsNew;

  /**
   * Creates the view of one referrer. The namespace is the referrer's, or empty if the referrer is
   * cluster-scoped.
   */
  ClusterObjects(String namespace, ClusterReader reader, Environment environment) {
    this.kinds = environment.kinds();
    this.namespace = namespace;
    this.reader = reader;
    this.ledgers = environment.ledgers();
    this.seen = new SeenObjects(namespace, reader, environment);
    this.proven = new ProvenOutputs(namespace, seen, ledgers);
    this.names = new PresentNames(environment, reader, seen, proven);
    this.availability = new Availability(kinds, seen, reader);
    this.followed = new FollowedSettings(kinds, seen, this::claimTo);
    this.resolver = new ReferenceResolver(kinds, namespace, this, _ -> Optional.empty());
  }

  /** A resolver that uses the objects as they are in the cluster, with none proposed. */
  ReferenceResolver resolver() {
    return resolver;
  }

  /**
   * Sets how a reconcile chooses revisions during a rollout. Without this call, the newest revision
   * of everything is used.
   *
   * @param isNew whether the referrer has nothing in the cloud yet
   */
  void readFor(RevisionChoice choice, boolean isNew) {
    followed.chooseBy(choice);
    referrerIsNew = isNew;
  }

  /** For a preview: assumes that the namespace has these labels. */
  void assumeLabels(Map<String, String> labels) {
    seen.assumeLabels(labels);
  }

  /** For a preview: uses this object and this Ledger in place of the stored ones. */
  void assume(ChandlerObject<?> object, Ledger ledger) {
    seen.assume(object, ledger);
  }

  Optional<LedgerEntry.Namespace> namespace() {
    return seen.namespace();
  }

  /** Empty unless both the namespace and the spec's Account are known. */
  Optional<EphemeralNamespace> ephemeral(CloudSpec spec) {
    var labelled = seen.labelledNamespace();
    return find(ReferenceResolver.accountOf(spec))
        .flatMap(account -> labelled.map(it -> new EphemeralNamespace(account, it)));
  }

  Optional<ChandlerObject<?>> find(Reference reference) {
    return seen.find(resolver.key(reference));
  }

  /** The object that has this very name, even if its resource has moved on. */
  Optional<ChandlerObject<?>> declared(KindType<?, ?> kind, String name) {
    return seen.find(kinds.key(new Reference(kind.name(), name), namespace));
  }

  boolean isMovable(Reference reference) {
    return names.isMovable(reference.kind());
  }

  @Override
  public ObjectKey current(ObjectKey key) {
    return names.of(key);
  }

  /** Whether the resource that one reference led to in this cloud account is to be another's. */
  boolean isMoving(Reference from, String cloudAccount, Reference to) {
    return from.kind().equals(to.kind())
        && names.isMoving(kinds.key(from, namespace), cloudAccount, kinds.key(to, namespace));
  }

  /** What the referrer needs for a spec. Once it has worked, it no longer needs its original. */
  <S> List<Reference> references(KindType<S, ?> kind, String name, S spec) {
    if (!(kind.logic() instanceof StartsAsCopy<S> logic) || logic.original(spec).isEmpty()) {
      return kind.references(spec, false);
    }
    var key = kinds.key(new Reference(kind.name(), name), namespace);
    var status = seen.find(key).map(ChandlerObject::status).orElse(Status.NONE);
    var hasWorked =
        status.is(Status.AVAILABLE)
            || seen.find(key).flatMap(it -> new MoveIntent(it).from()).isPresent()
            || proven(ReferenceResolver.accountOf((PlacedSpec) spec))
                .filter(it -> seen.entry(LedgerLocation.accountId(it), key).served())
                .isPresent();
    return kind.references(spec, !hasWorked);
  }

  /** Requeues the referrer when this object changes. */
  void watch(Reference reference) {
    reader.subscribe(resolver.key(reference));
  }

  /** Says what the referrer must wait for before it can use this object, if anything. */
  Optional<String> awaited(Reference reference) {
    if (kinds.named(reference.kind()).isEmpty() || resolver.builtIn(reference).isPresent()) {
      return Optional.empty();
    }
    return availability.awaited(reference, resolver.key(reference), referrerIsNew);
  }

  @Override
  public String hintFor(Reference reference) {
    return availability.hintFor(reference);
  }

  @Override
  public Optional<Object> spec(ObjectKey key) {
    return seen.find(key).map(ChandlerObject::getSpec);
  }

  @Override
  public Optional<Predicate<@Nullable NamespaceSelector>> selection() {
    return seen.selection();
  }

  @Override
  public Optional<Outputs> proven(ObjectKey key) {
    return proven.of(key);
  }

  Optional<Outputs> proven(Reference reference) {
    return proven.of(resolver.key(reference));
  }

  /** An object's proven outputs in a cloud account, even if its resources are only retained. */
  Optional<Outputs> provenIn(String cloudAccount, ObjectKey key) {
    return proven.in(cloudAccount, key);
  }

  boolean belongsToAnEarlierNamespace(ObjectKey key, LedgerEntry entry) {
    return proven.belongsToAnEarlierNamespace(key, entry);
  }

  /** This cluster's claim to an Account's resources. Empty if another cluster owns them. */
  Optional<ClusterClaim> claimTo(ObjectKey account) {
    return Ownership.claimOf(seen.entry("", account).owner(), ledgers.clusterId());
  }

  @Override
  public Outputs followed(ObjectKey key, Outputs newest) {
    return followed.of(key, newest);
  }

  /** The outputs of each Account and Preset that the referrer has been given, for its basis. */
  Map<Reference, Outputs> followed() {
    return followed.given();
  }

  @Override
  public Optional<Outputs> olderRevision(ObjectKey account) {
    var logic = resolver.accountLogic();
    return seen.find(account)
        .filter(it -> it.status().is(Status.AVAILABLE))
        .flatMap(_ -> proven(account))
        .flatMap(
            newest ->
                Optional.of(followed(account, newest))
                    .filter(it -> !logic.revisionOf(it).equals(logic.revisionOf(newest))));
  }

  @Override
  public Optional<Outputs> preset(ObjectKey key) {
    var reference = new Reference(key.kind(), key.name());
    awaited(reference)
        .ifPresent(
            what -> {
              throw Failure.waitingForDependency("Waiting for " + what);
            });
    return Optional.of(resolver.outputs(reference));
  }

  @Override
  public ObjectSnapshot snapshot(ObjectKey key) {
    return new ObjectSnapshots(reader).of(key);
  }
}
