package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedObject;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.SharedSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Cycle;
import dev.chandler.core.Entry;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.account.AccountRevisions;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Ledgers;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * What one object refers to, for one pass. Reading it subscribes the object to its changes.
 *
 * <p>Each object, and the namespace's labels, stay as they were first read. Otherwise one step
 * could report an Account's refusal after another had kept the keys that it allowed.
 */
final class References {
  private final String namespace;
  private final Watches.Reader reader;
  private final Ledgers ledgers;
  private final Supplier<Optional<ObjectMeta>> metadata;
  private final Supplier<Optional<Map<String, String>>> labels;
  private final Map<ObjectKey, Optional<ChandlerObject<?>>> seen = new ConcurrentHashMap<>();
  private final Map<Address, Entry> entries = new ConcurrentHashMap<>();
  private final Map<Reference, Outputs> followed = new ConcurrentHashMap<>();
  private BiFunction<ChandlerObject<?>, Outputs, Outputs> pace = (_, newest) -> newest;

  References(String namespace, Watches.Reader reader, Ledgers ledgers) {
    this(namespace, reader, ledgers, Optional.empty());
  }

  /** For a namespace as it would be with these labels, if there are any. */
  References(
      String namespace,
      Watches.Reader reader,
      Ledgers ledgers,
      Optional<Map<String, String>> labels) {
    this.namespace = namespace;
    this.reader = reader;
    this.ledgers = ledgers;
    this.metadata =
        Suppliers.memoize(() -> reader.namespace(namespace).map(it -> it.getMetadata()));
    this.labels = () -> labels.or(() -> metadata.get().map(ObjectMeta::getLabels));
  }

  /** From now on, this chooses which revision of an Account or a Preset the referrer is given. */
  void paceBy(BiFunction<ChandlerObject<?>, Outputs, Outputs> choice) {
    pace = choice;
  }

  /**
   * Has an object of the cluster be as a preview proposes, with the Ledger that it would then have.
   */
  void assume(ChandlerObject<?> object, Ledger ledger) {
    seen.put(ObjectKey.of(object), Optional.of(object));
    entries.put(ledger.address(), ledger.entry());
  }

  Optional<Entry.Namespace> namespace() {
    return metadata.get().map(it -> new Entry.Namespace(it.getUid(), it.getCreationTimestamp()));
  }

  /** The Preset that {@link #layers} has put under a spec, for its basis. */
  Map<Reference, Outputs> presets() {
    return Maps.filterKeys(followed, it -> it.kind().equals("Preset"));
  }

  Entry entry(String cloudAccount, Reference reference) {
    return entries.computeIfAbsent(
        ledgers.address(key(reference), cloudAccount), it -> ledgers.open(it).entry());
  }

  /** Outputs, less what has since been withdrawn through another object. */
  Outputs shown(Reference reference, Outputs outputs) {
    return outputs.is(Outputs.WITHDRAWN)
        ? outputs
        : KindType.named(reference.kind()).orElseThrow().logic().shown(outputs, this::proven);
  }

  /** What the namespace may do in a spec's Account, if both are known. */
  Optional<Tenancy> tenancy(CloudSpec spec) {
    return labels
        .get()
        .flatMap(it -> account(spec).map(account -> new Tenancy(account, namespace, it)));
  }

  /** The whole name of the Preset that a spec is to use, if any. */
  Optional<String> presetOf(String kind, ManagedSpec spec) {
    return Layers.presetOf(
        kind,
        spec,
        spec instanceof CloudSpec cloud ? account(cloud).map(Account::getSpec) : Optional.empty());
  }

  /**
   * A spec with its Preset under it, as that was last found valid.
   *
   * @throws Failure if the Preset is not allowed, or is not there yet
   */
  <S> Layers<S> layers(KindType<S, ?> kind, JsonNode written, boolean isNew) {
    var plain = Layers.withoutPreset(kind, written);
    var name =
        plain.spec() instanceof ManagedSpec spec
            ? followedPreset(kind.name(), spec).orElse(null)
            : null;
    if (name == null) {
      return plain;
    }
    var preset = new Reference("Preset", name);
    var builtIn = Layers.withBuiltIn(kind, written, name).filter(_ -> find(preset).isEmpty());
    if (builtIn.isPresent()) {
      return builtIn.get();
    }
    awaited(preset, isNew)
        .ifPresent(
            what -> {
              throw Failure.awaiting("Waiting for " + what);
            });
    return new Layers<>(kind, written, name, outputs(preset).as(PresetSpec.class));
  }

  /** A new default of the Account's is part of its revision. */
  private Optional<String> followedPreset(String kind, ManagedSpec spec) {
    var chosen = presetOf(kind, spec);
    if (spec.preset() != null
        || !(spec instanceof CloudSpec cloud)
        || account(cloud).filter(it -> it.status().is(Status.AVAILABLE)).isEmpty()) {
      return chosen;
    }
    var account = CloudAccount.of(cloud);
    var newest = proven(account).map(AccountRevisions::of);
    return newest.isEmpty() || newest.get().equals(AccountRevisions.of(outputs(account)))
        ? chosen
        : Layers.presetOf(kind, spec, Optional.of(outputs(account).as(AccountSpec.class)));
  }

  /**
   * What must still be waited for, if anything.
   *
   * @param isNew whether the referrer has nothing in the cloud yet
   */
  Optional<String> awaited(Reference reference, boolean isNew) {
    if (Readings.cover(reference)) {
      return Optional.empty();
    }
    var target = find(reference).orElse(null);
    if (target == null) {
      return Optional.of(reference + ", which does not exist");
    }
    if (!target.status().is(Status.AVAILABLE)) {
      return Optional.of(reference + " to be Available");
    }
    if (isNew && target.isMarkedForDeletion()) {
      return Optional.of(reference + ", which is being deleted");
    }
    // Something new should be built on the edit that came with it, such as a new name prefix.
    return isNew && isBusy(target)
        ? Optional.of(reference + " to finish its change")
        : Optional.empty();
  }

  /** Whether its outputs may be about to change. Those of a Recipe that is rolling out have. */
  static boolean isBusy(ChandlerObject<?> object) {
    var status = object.status();
    return !Objects.equals(status.observedGeneration(), object.getMetadata().getGeneration())
        || (status.is(Status.RECONCILING) && !status.hasReason(Reason.RollingOut.name()));
  }

  /** Why the namespace may not refer to an object of another, if it may not. */
  Optional<Failure> refusal(Reference reference) {
    return find(reference)
        .filter(
            target ->
                (target instanceof PlacedObject<?> || target.getSpec() instanceof SharedSpec)
                    && !namespace.equals(target.getMetadata().getNamespace())
                    && !isShared(target.getSpec()))
        .map(
            target ->
                notShared(
                    reference, target instanceof CloudObject<?> ? "sharedWith" : "namespaces"));
  }

  Failure notShared(Reference reference, String field) {
    return Failure.permanent(
        Reason.NotShared,
        reference + " is not shared with namespace " + namespace,
        "Its spec." + field + " must select this namespace's labels.");
  }

  boolean isShared(Object targetSpec) {
    var own =
        labels.get().orElseThrow(() -> Failure.awaiting("Waiting to see namespace " + namespace));
    var selector = targetSpec instanceof SharedSpec shared ? shared.sharedWith() : null;
    return selector != null && selector.matches(own);
  }

  /**
   * What it was last proven to be. This comes from its Ledger, since a tenant may write a status.
   */
  Optional<Outputs> proven(Reference reference) {
    return find(reference)
        .flatMap(
            target ->
                provenIn(
                    target instanceof PlacedObject<?>
                        ? Strings.nullToEmpty(target.status().accountId())
                        : "",
                    reference));
  }

  /** The same, whether its object is still there or has been retained. */
  Optional<Outputs> provenIn(String cloudAccount, Reference reference) {
    var entry = entry(cloudAccount, reference);
    return Optional.ofNullable(entry.proven())
        .filter(_ -> !isAnEarlierNamespaces(reference, entry))
        .map(Entry.Proven::outputs);
  }

  private boolean isAnEarlierNamespaces(Reference reference, Entry entry) {
    var owner = entry.owner();
    return owner != null
        && owner.namespace() != null
        && owner.cluster().equals(ledgers.clusterId())
        && key(reference).namespace().equals(namespace)
        && !namespace().equals(Optional.of(owner.namespace()));
  }

  /** As this namespace may see them. */
  Outputs outputs(Reference reference) {
    if (Readings.cover(reference)) {
      return new Readings(reader).of(reference);
    }
    refusal(reference)
        .ifPresent(
            refusal -> {
              throw refusal;
            });
    var outputs =
        proven(reference)
            .orElseThrow(
                () -> Failure.temporary(reference + " is missing, or has not been proven yet"));
    var target = find(reference).orElseThrow();
    if (!(target instanceof Account || target instanceof Preset)) {
      return shown(reference, outputs);
    }
    var paced = followed.computeIfAbsent(reference, _ -> pace.apply(target, outputs));
    return target instanceof Account account
        ? paced
            .plus(new Tenancy(account, namespace, labels.get().orElse(Map.of())).grants())
            .plus(namespaceSince(reference))
        : paced;
  }

  /** A takeover vouches for the namespaces that were there at the time. */
  private Outputs namespaceSince(Reference account) {
    long takenAt =
        Ownership.claimOf(entry("", account).owner(), ledgers.clusterId())
            .map(ClusterClaim::takenAt)
            .orElse(0L);
    return namespace()
        .map(it -> Instant.parse(it.created()).getEpochSecond())
        .filter(it -> it > takenAt)
        .map(it -> Outputs.of(Map.of("namespaceSince", it)))
        .orElse(Outputs.NONE);
  }

  /**
   * The cycle of objects of its kind, each holding the next, that one with this spec is part of.
   */
  <S> Optional<Cycle> cycle(KindType<S, ?> kind, String name, S spec) {
    return Cycle.through(
        name,
        each -> {
          var held =
              each.equals(name)
                  ? kind.logic().holds(spec)
                  : find(new Reference(kind.name(), each)).map(KindType::heldBy).orElse(List.of());
          return held.stream()
              .filter(it -> it.kind().equals(kind.name()))
              .map(Reference::name)
              .toList();
        });
  }

  <S> void requireNoCycle(KindType<S, ?> kind, String name, S spec) {
    var problem = cycle(kind, name, spec).map(Cycle::asProblem);
    if (problem.isPresent()) {
      throw Failure.invalid(
          problem.get().field(), problem.get().message(), "Take one of these out.");
    }
  }

  /** Brings another pass when an object changes. */
  void watch(Reference reference) {
    reader.subscribe(key(reference));
  }

  Optional<ChandlerObject<?>> find(Reference reference) {
    if (Readings.cover(reference)) {
      return Optional.empty();
    }
    return seen.computeIfAbsent(
        key(reference),
        key ->
            reader.object(KindType.named(key.kind()).orElseThrow(), key.namespace(), key.name()));
  }

  private Optional<Account> account(CloudSpec spec) {
    return find(CloudAccount.of(spec)).map(Account.class::cast);
  }

  private ObjectKey key(Reference reference) {
    var namespaced = KindType.named(reference.kind()).map(KindType::isCloud).orElse(true);
    return new ObjectKey(
        reference.kind(),
        namespaced ? reference.namespace(namespace) : "",
        namespaced ? reference.localName() : reference.name());
  }
}
