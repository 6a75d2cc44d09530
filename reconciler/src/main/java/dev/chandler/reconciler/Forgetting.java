package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Action;
import dev.chandler.core.Handover;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.Requests;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Movable;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Drops a retained record, after taking Chandler's tags and marks off its resources so that they
 * can be adopted again. It also frees a name from which a resource has moved.
 */
record Forgetting<S>(RetainedRecord<S> record, ClusterReader reader) {
  private static final String FORGET_FIRST = "Forget or purge that first.";

  /**
   * Plans the work.
   *
   * @throws Failure if another object still needs the record
   */
  RetainedRecord.Work plan() {
    if (!record.request().getSpec().fields().isEmpty()) {
      throw Cleanup.refusal("Only a purge takes fields", "Leave them out.");
    }
    return new MoveRecord(record.ledger().entry()).movedTo().isPresent()
        ? ofFormerName()
        : ofResources();
  }

  private RetainedRecord.Work ofResources() {
    var ledger = record.ledger();
    if (!(record.kind().logic() instanceof Movable<S> logic)) {
      throw Cleanup.refusal(
          "A "
              + record.kind().name()
              + " cannot be forgotten, since its owner is written outside AWS too",
          "Leave its record as it is, or purge it.");
    }
    var referrers = referrers();
    refuseIfUsed(referrers.stream().filter(Referrers.Referrer::isLive), "Remove that use first.");
    refuseIfUsed(referrers.stream().filter(it -> isInside(it.kind(), it)), FORGET_FIRST);
    var pinning =
        new Users(record.key(), record.spec(), reader, record.environment())
            .pinning(ledger.entry());
    if (!pinning.isEmpty()) {
      throw Cleanup.refusal(
          pinning.getFirst().address().describe() + " still needs it", FORGET_FIRST);
    }
    refuseIfItUsesAnothersResource();
    var name = new RecordedResources(record.kind(), ledger.entry()).name();
    var actions =
        Lists.newArrayList(
            new Action(Action.Verb.FORGET, name, false, List.of(record.retainedAt())));
    quotaRelease().ifPresent(actions::add);
    // An owner then removes what it has granted, and a key may be destroyed with data still under
    // it.
    new Requests(ledger.entry())
        .made().stream()
            .filter(it -> (it.pins() || it.awaits()) && exists(it.owner()))
            .map(it -> "request that " + it.owner() + " " + it.purpose())
            .distinct()
            .forEach(it -> actions.add(new Action(Action.Verb.DELETE, it, true, List.of())));
    return new RetainedRecord.Work(
        actions,
        () -> {
          var basis = requireNonNull(ledger.entry().basis());
          var reference = ReferenceResolver.accountOf((CloudSpec) record.spec());
          var account = record.account().getOrDefault(reference, basis.outputsOf(reference));
          var left = logic.disown(record.context(), account);
          record.pipeline("").drop();
          return name
              + " is no longer Chandler's, and can be adopted again"
              + (left.isEmpty()
                  ? ""
                  : ". First remove the tags " + Api.GROUP + "/* from " + String.join(", ", left));
        });
  }

  /**
   * The action that makes the plan an administrator's, if a quota counts the resource. A team could
   * otherwise create, delete and forget without end, and keep every resource.
   */
  private Optional<Action> quotaRelease() {
    // The record of a namespace that has gone takes an administrator in any case.
    if (record.cluster().namespace().isEmpty()) {
      return Optional.empty();
    }
    var kind = record.kind();
    var running = new RunningSpecs<>(kind, record.ledger(), record.account());
    return NamespaceQuota.of(
            kind,
            record.spec(),
            record.key().namespace(),
            running.references(),
            record.cluster(),
            reader,
            record.environment())
        .map(NamespaceQuota::caps)
        .filter(it -> running.usage(it).raisesATotal())
        .map(it -> "its share of the quota of Account " + it.account() + ", although it stays")
        .map(it -> new Action(Action.Verb.RELEASE, it, false, List.of()));
  }

  /** Whether a referrer's resource could no longer be reached, or purged, without this record. */
  private <T> boolean isInside(KindType<T, ?> kind, Referrers.Referrer referrer) {
    return Stream.ofNullable(referrer.entry().basis())
        .map(it -> it.spec().as(kind.specType()))
        .flatMap(
            it ->
                Stream.concat(
                    kind.pinned(it).stream(),
                    new Hosts<>(kind, record.environment()).of(it).values().stream()))
        .anyMatch(referrer.references()::contains);
  }

  /** The record is what lets another namespace take back the access that it gave. */
  private void refuseIfItUsesAnothersResource() {
    var own = record.key().namespace();
    for (var link : Referrers.linksOf(record.kind(), record.ledger().entry())) {
      var owner = record.cluster().resolver().key(link);
      if (!owner.namespace().isEmpty() && !owner.namespace().equals(own) && exists(link)) {
        throw Cleanup.refusal(
            record.key()
                + " still uses "
                + link
                + ", whose namespace could then never withdraw that",
            "Purge it, or declare it again without that use.");
      }
    }
  }

  /** Whether an object that the record refers to still has its resource, live or retained. */
  private boolean exists(Reference link) {
    var cluster = record.cluster();
    var basis = requireNonNull(record.ledger().entry().basis());
    var account =
        basis
            .references()
            .getOrDefault(link.toString(), Outputs.NONE)
            .text("accountId")
            .orElse(record.ledger().address().cloudAccount());
    return cluster.provenIn(account, cluster.resolver().key(link)).isPresent();
  }

  private RetainedRecord.Work ofFormerName() {
    var ledgers = record.environment().ledgers();
    var address = record.ledger().address();
    var now = ledgers.follow(address);
    var moved = ledgers.open(now).entry();
    if (!now.equals(address)) {
      if (new MoveRecord(moved).awaitsMarks()) {
        throw Cleanup.refusal(
            "The resource that has moved from "
                + record.key()
                + " may still have that name in its tags",
            "Make its new object Ready first.");
      }
      refuseIfUsed(referrers().stream(), "Make that refer to the new name first.");
    }
    return new RetainedRecord.Work(
        List.of(
            new Action(Action.Verb.FORGET, "the former name " + record.key(), false, List.of())),
        () -> {
          ledgers.aliases(moved, Ledgers.keyOf(now)).stream()
              .filter(it -> !it.equals(address))
              .forEach(it -> Handover.redirect(ledgers.open(it), now));
          record.pipeline("").drop();
          return "The name " + record.key() + " is free";
        });
  }

  private List<Referrers.Referrer> referrers() {
    return new Referrers(reader, record.environment()).anywhere(record.ledger());
  }

  private void refuseIfUsed(Stream<Referrers.Referrer> referrers, String fix) {
    referrers
        .findFirst()
        .ifPresent(
            it -> {
              throw Cleanup.refusal(
                  it.address().describe()
                      + (it.isLive() ? "" : ", which is retained,")
                      + " still uses "
                      + record.key(),
                  fix);
            });
  }
}
