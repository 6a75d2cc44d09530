package dev.chandler.operator.reconcile;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Maps;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlacedObject;
import dev.chandler.api.PlacedSpec;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Entry;
import dev.chandler.core.Fact;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.Layers;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Home;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pass over an object that has been deleted. When in doubt, it keeps what is in the cloud. */
final class Removal<S> {
  private static final Logger LOG = LoggerFactory.getLogger(Removal.class);
  private static final String ANOTHER_CLUSTERS = "another cluster owns the state";

  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final JsonNode written;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;

  Removal(
      Subject<S> subject, Watches.Reader reader, Memory memory, Services services, Report report) {
    this.kind = subject.kind();
    this.object = subject.object();
    this.written = subject.written();
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = report;
  }

  /** Done means that the object may go. */
  Progress run() {
    if (object.getSpec() instanceof PlacedSpec spec) {
      return (kind.isCloud() ? Optional.<Progress>empty() : awaitUsers())
          .orElseGet(() -> remove(spec));
    }
    if (object.getSpec() instanceof ManagedSpec spec) {
      return removeFromCluster(spec);
    }
    return awaitUsers().orElse(new Progress.Done(Outputs.NONE));
  }

  private Progress removeFromCluster(ManagedSpec spec) {
    if (object.status().name() == null) {
      return new Progress.Done(Outputs.NONE);
    }
    var references = new References("", reader, services.ledgers());
    var site = new Site(services.ledgers().address(key, ""), Optional.empty());
    var kept = reasonToKeep(spec).or(() -> reasonToKeep(site.open(services.ledgers())));
    if (kept.isPresent()) {
      return retain(kept.get());
    }
    // In a cycle, each would wait for the next.
    var obstacle =
        spec.suspends()
            ? Optional.of(Report.SUSPENDED)
            : awaitUsers()
                .filter(_ -> references.cycle(kind, key.name(), object.getSpec()).isEmpty());
    if (obstacle.isPresent()) {
      return obstacle.get();
    }
    destroy(site, Map.of());
    return new Progress.Done(Outputs.NONE);
  }

  private Progress retain(String why) {
    services
        .events()
        .normal(object, "Retained", object.status().name() + " and its state are kept: " + why);
    return new Progress.Done(Outputs.NONE);
  }

  private Progress remove(PlacedSpec spec) {
    var accountId = object.status().accountId();
    if (accountId == null) {
      return new Progress.Done(Outputs.NONE);
    }
    var references = new References(key.namespace(), reader, services.ledgers());
    var account =
        references
            .proven(CloudAccount.of(spec))
            .filter(it -> it.as(CloudAccount.class).accountId().equals(accountId));
    var site =
        new Site(
            services.ledgers().address(key, accountId),
            account.flatMap(it -> Home.of(it.as(CloudAccount.class))));
    var kept = reasonToKeep(spec).or(() -> reasonToKeep(spec, references, site));
    if (kept.isPresent()) {
      recordRetention(
          site,
          new Ownership(services.ledgers().clusterId(), Optional.empty(), references.namespace()));
      return retain(kept.get());
    }
    if (spec.suspends()) {
      return Report.SUSPENDED;
    }
    try {
      destroy(site, account.map(it -> Map.of(CloudAccount.of(spec), it)).orElse(Map.of()));
    } catch (Failure failure) {
      if (failure.reason() != Reason.Standby) {
        throw failure;
      }
      return retain(ANOTHER_CLUSTERS);
    }
    return new Progress.Done(Outputs.NONE);
  }

  /**
   * The time is only for a later plan to show, so no trouble with the Ledger holds the deletion up.
   */
  private void recordRetention(Site site, Ownership ownership) {
    try {
      var ledger = site.open(services.ledgers());
      var owner = ledger.entry().owner();
      if (owner != null
          && owner.cluster().equals(ownership.cluster())
          && ownership.inheritance(ledger).isEmpty()) {
        ledger.record(Fact.RETAINED_AT, object.getMetadata().getDeletionTimestamp());
      }
    } catch (Failure unreadable) {
      LOG.info("Could not record when {} was retained: {}", key, unreadable.message());
    }
  }

  private Optional<String> reasonToKeep(Ledger ledger) {
    var migrated = ledger.draft();
    Retention.migrate(migrated, kind);
    return new Retention(object, written).reasonToKeep(migrated.entry());
  }

  private Optional<String> reasonToKeep(ManagedSpec spec) {
    if (spec.deletionPolicy() == DeletionPolicy.Retain) {
      return Optional.of("its deletionPolicy is Retain");
    }
    return Optional.of("it goes because its CRD does").filter(_ -> goesWithItsCrd());
  }

  private Optional<String> reasonToKeep(PlacedSpec spec, References references, Site site) {
    if (spec instanceof CloudSpec cloud
        && references.tenancy(cloud).filter(it -> !it.isAdmitted()).isPresent()) {
      return Optional.of("its Account does not admit this namespace");
    }
    // One that is in a cloud itself lends its login for the removal.
    for (var held : KindType.heldBy(object)) {
      if (references.find(held).orElse(null) instanceof PlacedObject<?>
          && references.refusal(held).isPresent()) {
        return Optional.of("its " + held.kind() + " does not admit this namespace");
      }
    }
    var custody = services.ledgers().enrol(site.address(), site.home());
    var ledger = site.open(services.ledgers());
    var ownership = Ownership.of(spec, references, services.ledgers());
    if (ownership.isStandby(ledger.entry(), custody)) {
      return Optional.of(ANOTHER_CLUSTERS);
    }
    var notOurs =
        ownership
            .inheritance(ledger)
            .map(_ -> "an earlier namespace of this name retained it")
            .or(() -> reasonToKeep(ledger));
    if (notOurs.isPresent()) {
      return notOurs;
    }
    if (ledger.entry().basis() != null) {
      // So that the removal's plan knows which cluster's tag to expect.
      Retention.migrate(ledger, kind);
      ownership.record(ledger, custody);
    }
    // An object declared over a retained one, under another cloud name, has made nothing of its
    // own.
    var proven = ledger.entry().proven();
    if (proven == null) {
      return Optional.empty();
    }
    var isAnother =
        kind.logic().isAnother(object.getSpec(), object.status().region(), proven.outputs());
    return proven
        .outputs()
        .text("name")
        .filter(name -> isAnother || !name.equals(object.status().name()))
        .map(name -> "the state is that of " + name);
  }

  /** Removing a CRD deletes its objects just as a user would. Only the CRD, read now, can tell. */
  private boolean goesWithItsCrd() {
    var crd =
        services
            .client()
            .apiextensions()
            .v1()
            .customResourceDefinitions()
            .withName(kind.plural() + "." + Api.GROUP)
            .get();
    return crd == null
        || crd.isMarkedForDeletion()
        || Instant.parse(crd.getMetadata().getCreationTimestamp())
            .isAfter(Instant.parse(object.getMetadata().getDeletionTimestamp()));
  }

  /** By the last blueprint, since what the spec refers to may have been deleted first. */
  private void destroy(Site site, Map<Reference, Outputs> account) {
    var ledger = site.open(services.ledgers());
    var edits = removalFields(kind, key.name(), written, ledger.entry());
    var orders = new Orders(true, object.annotation(Annotations.APPROVE), Adoption.NOT_ASKED);
    kind.logic()
        .lastBlueprint(ledger, kind.specType(), edits, account)
        .ifPresent(
            blueprint -> {
              report.follow(blueprint, ledger);
              var destroyed =
                  new Line(ledger, services.tools(), memory.patience(), orders, report)
                      .remove(blueprint);
              services
                  .events()
                  .normal(
                      object,
                      "Deleted",
                      object.status().name()
                          + (destroyed
                              ? " has been deleted"
                              : " has gone already, or is no longer this object's; nothing was deleted"));
            });
    services.ledgers().forget(site.address());
  }

  /**
   * The fields that say how to remove it, from the latest spec. Its Preset counts only as it was
   * applied. If the spec is in doubt they have their defaults, which are the cautious ones.
   */
  static <S> Outputs removalFields(
      KindType<S, ?> kind, String name, JsonNode written, Entry entry) {
    var applied =
        entry
            .basisInForce()
            .or(() -> Optional.ofNullable(entry.basis()))
            .map(Entry.Basis::references)
            .orElse(Map.of());
    var layers =
        applied.entrySet().stream()
            .filter(it -> it.getKey().startsWith("Preset "))
            .findFirst()
            .map(
                it ->
                    new Layers<>(
                        kind,
                        written,
                        it.getKey().substring("Preset ".length()),
                        it.getValue().as(PresetSpec.class)))
            .orElse(Layers.withoutPreset(kind, written));
    layers = entry.recorded(Fact.ADOPTED_WITH).map(Json::read).map(layers::adopting).orElse(layers);
    try {
      kind.checkSpec(name, layers);
    } catch (Failure inDoubt) {
      layers = Layers.withoutPreset(kind, JsonNodeFactory.instance.objectNode());
    }
    var values = Outputs.of(layers.spec()).values();
    var schema = kind.schema().at("/properties/spec/properties");
    return new Outputs(
        Maps.toMap(
            kind.logic().removalFields(),
            field ->
                values.getOrDefault(
                    field,
                    schema.path(field).path("type").asText().equals("boolean")
                        ? false
                        : Map.of())));
  }

  private boolean isUsedBy(ChandlerObject<?> user) {
    if (!(user.getSpec() instanceof ManagedSpec spec)) {
      return false;
    }
    if (object instanceof Account) {
      return spec instanceof PlacedSpec cloud && cloud.account().equals(key.name());
    }
    if (!(object instanceof Preset)) {
      return user.status().name() != null
          && KindType.heldBy(user).contains(new Reference(kind.name(), key.name()));
    }
    try {
      return new References("", reader, services.ledgers())
          .presetOf(user.getKind(), spec)
          .equals(Optional.of(key.name()));
    } catch (Failure notAllowed) {
      return false;
    }
  }

  /** An object of the cluster stays while any object needs it, if only to be deleted. */
  private Optional<Progress> awaitUsers() {
    // With a count in the message, each user that went would wake all the others.
    return reader.all(this::isUsedBy).stream()
        .map(ObjectKey::of)
        .min(Comparator.comparing(ObjectKey::toString))
        .map(
            first ->
                Progress.Waiting.forEvent(
                    Reason.InUse, "It goes once nothing uses it, and " + first + " still does"));
  }
}
