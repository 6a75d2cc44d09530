package dev.chandler.reconciler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PlacedObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.RolledOutSettings;
import dev.chandler.core.kind.StartsAsCopy;
import dev.chandler.manifests.EphemeralNamespace;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ObjectSource;
import dev.chandler.manifests.ProvidesAccount;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The cluster as one reconcile or preview sees it. Reading an object subscribes to its changes.
 *
 * <p>Each object, and the namespace's labels, are read once and then stay fixed. Otherwise one part
 * of a reconcile could keep the credentials that an Account allowed, while a later part reported
 * that the Account refuses them.
 */
final class ClusterObjects implements ObjectSource {
  private final Kinds kinds;
  private final String namespace;
  private final ClusterReader reader;
  private final Ledgers ledgers;
  private final ReferenceResolver resolver;
  private final Supplier<Optional<ObjectMeta>> metadata;
  private final Map<ObjectKey, Optional<ChandlerObject<?>>> seen = new ConcurrentHashMap<>();
  private final Map<Address, LedgerEntry> entries = new ConcurrentHashMap<>();
  private final Map<Reference, Outputs> followed = new ConcurrentHashMap<>();

  private final Map<ObjectKey, ObjectKey> present = new ConcurrentHashMap<>();

  private Optional<Map<String, String>> assumedLabels = Optional.empty();
  private Optional<RevisionChoice> revisionChoice = Optional.empty();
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
    this.metadata =
        Suppliers.memoize(() -> reader.namespace(namespace).map(it -> it.getMetadata()));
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
    revisionChoice = Optional.of(choice);
    referrerIsNew = isNew;
  }

  /** For a preview: assumes that the namespace has these labels. */
  void assumeLabels(Map<String, String> labels) {
    assumedLabels = Optional.of(labels);
  }

  /** For a preview: uses this object and this Ledger in place of the stored ones. */
  void assume(ChandlerObject<?> object, Ledger ledger) {
    seen.put(ObjectKey.of(object), Optional.of(object));
    entries.put(ledger.address(), ledger.entry());
  }

  Optional<LedgerEntry.Namespace> namespace() {
    return metadata
        .get()
        .map(it -> new LedgerEntry.Namespace(it.getUid(), it.getCreationTimestamp()));
  }

  /** Empty unless both the namespace and the spec's Account are known. */
  Optional<EphemeralNamespace> ephemeral(CloudSpec spec) {
    var labelled =
        assumedLabels.map(it -> new ObjectMetaBuilder().withLabels(it).build()).or(metadata);
    return find(ReferenceResolver.accountOf(spec))
        .flatMap(account -> labelled.map(it -> new EphemeralNamespace(account, it)));
  }

  Optional<ChandlerObject<?>> find(Reference reference) {
    return find(resolver.key(reference));
  }

  /** The object that has this very name, even if its resource has moved on. */
  Optional<ChandlerObject<?>> declared(KindType<?, ?> kind, String name) {
    return find(kinds.key(new Reference(kind.name(), name), namespace));
  }

  boolean isMovable(Reference reference) {
    return kinds.named(reference.kind()).filter(KindType::isMovable).isPresent();
  }

  @Override
  public ObjectKey current(ObjectKey key) {
    if (!isMovable(new Reference(key.kind(), key.name()))) {
      return key;
    }
    return present.computeIfAbsent(
        key,
        _ ->
            successors(key.kind())
                .of(key, find(key))
                .filter(it -> !belongsToAnEarlierNamespace(key, entry(it.getKey())))
                .map(it -> Ledgers.keyOf(it.getValue()))
                .orElse(key));
  }

  /** Whether the resource that one reference led to in this cloud account is to be another's. */
  boolean isMoving(Reference from, String cloudAccount, Reference to) {
    return from.kind().equals(to.kind())
        && successors(from.kind())
            .leads(
                ledgers.address(kinds.key(from, namespace), cloudAccount),
                kinds.key(to, namespace));
  }

  private Successors successors(String kind) {
    return new Successors(kinds.get(kind), reader, ledgers, this::entry);
  }

  private Optional<ChandlerObject<?>> find(ObjectKey key) {
    return kinds
        .named(key.kind())
        .flatMap(
            kind ->
                seen.computeIfAbsent(key, _ -> reader.object(kind, key.namespace(), key.name())));
  }

  /** What the referrer needs for a spec. Once it has worked, it no longer needs its original. */
  <S> List<Reference> references(KindType<S, ?> kind, String name, S spec) {
    if (!(kind.logic() instanceof StartsAsCopy<S> logic) || logic.original(spec).isEmpty()) {
      return kind.references(spec, false);
    }
    var key = kinds.key(new Reference(kind.name(), name), namespace);
    var status = find(key).map(ChandlerObject::status).orElse(Status.NONE);
    var hasWorked =
        status.is(Status.AVAILABLE)
            || find(key).flatMap(it -> new MoveIntent(it).from()).isPresent()
            || proven(ReferenceResolver.accountOf((PlacedSpec) spec))
                .filter(it -> entry(LedgerLocation.accountId(it), key).served())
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
    var target = find(reference).orElse(null);
    if (target == null) {
      return Optional.of(reference + ", which does not exist" + hintFor(reference));
    }
    if (!target.status().is(Status.AVAILABLE)) {
      return Optional.of(reference + " to be Available");
    }
    if (referrerIsNew && target.isMarkedForDeletion()) {
      return Optional.of(reference + ", which is being deleted");
    }
    // A new object waits for an edit that was applied together with it, such as a new name prefix.
    return referrerIsNew && isBusy(target) && !waitsForALink(target)
        ? Optional.of(reference + " to finish its change")
        : Optional.empty();
  }

  /**
   * Whether an object's outputs may be about to change. An object that is rolling out is not busy,
   * because its outputs have already changed.
   */
  static boolean isBusy(ChandlerObject<?> object) {
    var status = object.status();
    return !Objects.equals(status.observedGeneration(), object.getMetadata().getGeneration())
        || (status.is(Status.RECONCILING) && !status.hasReason(Reason.RollingOut.name()));
  }

  /** Such a wait may last as long as another team likes, and changes no output. */
  private boolean waitsForALink(ChandlerObject<?> object) {
    return kinds.get(object.getKind()).answersRequests()
        && object.currently(Status.RECONCILING)
        && object.status().hasReason(Reason.WaitingForDependency.name());
  }

  @Override
  public String hintFor(Reference reference) {
    var kind = kinds.get(reference.kind());
    if (reference.namespace("").equalsIgnoreCase(reference.kind())) {
      return " (what comes before the slash is a namespace, and not a kind)";
    }
    if (!kind.isCloud() || reference.name().contains("/")) {
      return "";
    }
    return reader.listWithoutSubscribing(kind).stream()
        .filter(it -> it.getMetadata().getName().equals(reference.name()))
        .filter(
            it ->
                it.getSpec() instanceof SharedSpec shared
                    && selection().filter(test -> test.test(shared.sharedNamespaces())).isPresent())
        .map(it -> it.getMetadata().getNamespace() + "/" + reference.name())
        .min(Comparator.naturalOrder())
        .map(it -> " (for the shared one, write " + it + ")")
        .orElse("");
  }

  @Override
  public Optional<Object> spec(ObjectKey key) {
    return find(key).map(ChandlerObject::getSpec);
  }

  @Override
  public Optional<Predicate<@Nullable NamespaceSelector>> selection() {
    return assumedLabels
        .or(() -> metadata.get().map(ObjectMeta::getLabels))
        .map(labels -> selector -> selector != null && selector.matches(labels));
  }

  /**
   * Reads the outputs from the object's Ledger and not its status, since a tenant may be able to
   * write a status.
   */
  @Override
  public Optional<Outputs> proven(ObjectKey key) {
    return find(key)
        .flatMap(
            target ->
                provenIn(
                    target instanceof PlacedObject<?>
                        ? Strings.nullToEmpty(target.status().accountId())
                        : "",
                    key));
  }

  Optional<Outputs> proven(Reference reference) {
    return proven(resolver.key(reference));
  }

  /**
   * An object's proven outputs in a cloud account, even if the object has been deleted and its
   * resources retained.
   */
  Optional<Outputs> provenIn(String cloudAccount, ObjectKey key) {
    var named = ledgers.address(key, cloudAccount);
    var now = MoveRecord.follow(named, this::entry);
    return Optional.ofNullable(entry(now).proven())
        .filter(_ -> !belongsToAnEarlierNamespace(key, entry(named)))
        .filter(_ -> !belongsToAnEarlierNamespace(Ledgers.keyOf(now), entry(now)))
        .map(LedgerEntry.Proven::outputs);
  }

  boolean belongsToAnEarlierNamespace(ObjectKey key, LedgerEntry entry) {
    var owner = entry.owner();
    return owner != null
        && owner.namespace() != null
        && owner.cluster().equals(ledgers.clusterId())
        && key.namespace().equals(namespace)
        && !namespace().equals(Optional.of(owner.namespace()));
  }

  private LedgerEntry entry(String cloudAccount, ObjectKey key) {
    return entry(ledgers.address(key, cloudAccount));
  }

  private LedgerEntry entry(Address address) {
    return entries.computeIfAbsent(address, it -> ledgers.open(it).entry());
  }

  /** This cluster's claim to an Account's resources. Empty if another cluster owns them. */
  Optional<ClusterClaim> claimTo(ObjectKey account) {
    return Ownership.claimOf(entry("", account).owner(), ledgers.clusterId());
  }

  @Override
  public Outputs followed(ObjectKey key, Outputs newest) {
    if (!(kinds.get(key.kind()).logic() instanceof RolledOutSettings<?> settings)) {
      return newest;
    }
    var chosen =
        followed.computeIfAbsent(
            new Reference(key.kind(), key.name()),
            _ ->
                revisionChoice
                    .map(it -> it.choose(find(key).orElseThrow(), settings, newest))
                    .orElse(newest));
    return settings instanceof ProvidesAccount ? chosen.plus(namespaceSince(key)) : chosen;
  }

  /** The outputs of each Account and Preset that the referrer has been given, for its basis. */
  Map<Reference, Outputs> followed() {
    return followed;
  }

  /**
   * An output with the namespace's creation time. Resources older than that belong to an earlier
   * namespace of the same name. There is no such output if a takeover came after the namespace was
   * created.
   */
  private Outputs namespaceSince(ObjectKey account) {
    long takenAt = claimTo(account).map(ClusterClaim::takenAt).orElse(0L);
    return namespace()
        .map(it -> Instant.parse(it.created()).getEpochSecond())
        .filter(it -> it > takenAt)
        .map(it -> Outputs.of(Map.of("namespaceSince", it)))
        .orElse(Outputs.NONE);
  }

  @Override
  public Optional<Outputs> olderRevision(ObjectKey account) {
    var logic = resolver.accountLogic();
    return find(account)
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
    Optional<? extends HasMetadata> found =
        key.kind().equals("Secret")
            ? reader.secret(key.namespace(), key.name())
            : reader.other(key);
    return found
        .filter(it -> !it.isMarkedForDeletion())
        .map(it -> new ObjectSnapshot(true, base64Data(it)))
        .orElse(ObjectSnapshot.ABSENT);
  }

  private static Map<String, String> base64Data(HasMetadata object) {
    return switch (object) {
      case Secret secret -> secret.getData();
      case ConfigMap map ->
          ImmutableMap.<String, String>builder()
              .putAll(map.getBinaryData())
              .putAll(
                  Maps.transformValues(
                      map.getData(), it -> Base64.getEncoder().encodeToString(it.getBytes(UTF_8))))
              .buildOrThrow();
      default -> Map.of();
    };
  }
}
