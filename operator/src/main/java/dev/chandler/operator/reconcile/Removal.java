package dev.chandler.operator.reconcile;

import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.core.Adoption;
import dev.chandler.core.Line;
import dev.chandler.core.Orders;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.kinds.KindType;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import dev.chandler.operator.ledger.Home;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;

/** One pass over an object that has been deleted. When in doubt, it keeps what is in the cloud. */
final class Removal<S> {
  private final KindType<S, ?> kind;
  private final ChandlerObject<S> object;
  private final ObjectKey key;
  private final Watches.Reader reader;
  private final Memory memory;
  private final Services services;
  private final Report report;

  Removal(
      KindType<S, ?> kind,
      ChandlerObject<S> object,
      Watches.Reader reader,
      Memory memory,
      Services services,
      Report report) {
    this.kind = kind;
    this.object = object;
    this.key = ObjectKey.of(object);
    this.reader = reader;
    this.memory = memory;
    this.services = services;
    this.report = report;
  }

  /** Done means that the object may go. */
  Progress run() {
    if (object.getSpec() instanceof CloudSpec spec) {
      return remove(spec);
    }
    return awaitUsers().orElse(new Progress.Done(Outputs.NONE));
  }

  private Progress remove(CloudSpec spec) {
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
    var kept = reasonToKeep(spec, references, site);
    if (kept.isPresent()) {
      services
          .events()
          .normal(
              object,
              "Retained",
              object.status().name() + " and its state are kept: " + kept.get());
    } else if (spec.suspends()) {
      return Report.SUSPENDED;
    } else {
      destroy(site, account.map(it -> Map.of(CloudAccount.of(spec), it)).orElse(Map.of()));
    }
    return new Progress.Done(Outputs.NONE);
  }

  private Optional<String> reasonToKeep(CloudSpec spec, References references, Site site) {
    if (spec.deletionPolicy() == DeletionPolicy.Retain) {
      return Optional.of("its deletionPolicy is Retain");
    }
    if (goesWithItsCrd()) {
      return Optional.of("it goes because its CRD does");
    }
    if (references.tenancy(spec).filter(it -> !it.isAdmitted()).isPresent()) {
      return Optional.of("its Account does not admit this namespace");
    }
    if (services.ledgers().enrol(site.address(), site.home())) {
      return Optional.of("another cluster owns the state");
    }
    // An object declared over a retained one, under another cloud name, has made nothing of its
    // own.
    var proven = services.ledgers().open(site.address(), site.home()).entry().proven();
    return Optional.ofNullable(proven)
        .flatMap(it -> it.outputs().text("name"))
        .filter(name -> !name.equals(object.status().name()))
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
    var ledger = services.ledgers().open(site.address(), site.home());
    var orders = new Orders(true, "", Adoption.NOT_ASKED);
    kind.logic()
        .lastBlueprint(ledger, kind.specType(), latestOverrides(), account)
        .ifPresent(
            blueprint -> {
              report.follow(blueprint, ledger);
              new Line(ledger, services.tools(), memory.patience(), orders, report)
                  .remove(blueprint);
              services
                  .events()
                  .normal(object, "Deleted", object.status().name() + " has been deleted");
            });
    services.ledgers().forget(site.address());
  }

  /** An edit that was never applied may have withdrawn {@code force_destroy}. */
  private Outputs latestOverrides() {
    var overrides = Outputs.of(object.getSpec()).values().get("overrides");
    var valid = kind.logic().problems(object.getSpec()).isEmpty();
    return new Outputs(Map.of("overrides", overrides != null && valid ? overrides : Map.of()));
  }

  /** An Account stays while any object needs it, if only to be deleted. */
  private Optional<Progress> awaitUsers() {
    var users =
        reader.all(
            it -> it.getSpec() instanceof CloudSpec spec && spec.account().equals(key.name()));
    return users.stream()
        .map(ObjectKey::of)
        .min(Comparator.comparing(ObjectKey::toString))
        .map(
            first ->
                Progress.Waiting.forEvent(
                    Reason.InUse,
                    "It goes once nothing uses it. "
                        + users.size()
                        + " still do, such as "
                        + first));
  }
}
