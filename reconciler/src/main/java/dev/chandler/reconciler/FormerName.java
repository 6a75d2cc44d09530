package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.base.Joiner;
import com.google.common.collect.Iterables;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Handover;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.kind.IssuesCredentials;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.ledger.Ledgers;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Reconciles an object whose resource is moving or has moved. It changes nothing in the cloud, and
 * only keeps the pods working that still use its name.
 *
 * <p>Within a namespace, its Secrets follow those of the new object. Another namespace's Secrets
 * are never copied back, so after such a move they keep their last values.
 */
record FormerName<S>(
    StoredObject<S> stored,
    ClusterObjects cluster,
    ClusterReader reader,
    Environment environment,
    ObjectMemory memory,
    StatusWriter status) {

  /** How long a deleted object keeps its pods' Secrets while nobody takes its resource. */
  private static final Duration LONGEST_UNCLAIMED = Duration.ofHours(1);

  private static final int MOST_NAMED = 5;

  Progress run(Ledger ledger) {
    var ledgers = environment.ledgers();
    var record = new MoveRecord(ledger.entry());
    if (record.movedTo().isEmpty()) {
      publish(ledger.entry(), options());
      var to = record.movingTo().or(() -> record.offer().map(MoveRecord.Offer::to)).orElseThrow();
      var _ = find(to);
      if (record.movingTo().isPresent()) {
        finishLeftMove(ledger, to);
      }
      return Departure.handingOver(Ledgers.keyOf(to));
    }
    status.unlink();
    status.history().moved(record.movedTo().get(), hadTheResource(ledger));
    var address = ledgers.follow(ledger.address());
    var successor = address.equals(ledger.address()) ? null : find(address).orElse(null);
    if (!hadTheResource(ledger) || successor == null) {
      environment.publisher().forget(stored.key());
      status.available(false);
      return nameIsKept(ledger, record.movedTo().get());
    }
    return serve(successor, ledgers.open(address).entry());
  }

  /** The new object finishes its own handover, unless it has been deleted in the middle of it. */
  private void finishLeftMove(Ledger ledger, Address to) {
    if (find(to).filter(it -> it.status().hasReason(Reason.Moving.name())).isEmpty()
        && !new OwnLedger(stored, cluster, environment.ledgers()).isStandby(ledger)) {
      new Handover(ledger, environment.ledgers().open(to)).finish();
    }
    memory.requeueBy(memory.nextPoll());
  }

  /** False for a later object with the same name, which must not get the resource's Secrets. */
  private boolean hadTheResource(Ledger ledger) {
    var object = stored.object();
    return (object.status().accountId() != null || new MoveIntent(object).to().isPresent())
        && !cluster.belongsToAnEarlierNamespace(stored.key(), ledger.entry());
  }

  private Progress serve(ChandlerObject<?> successor, LedgerEntry entry) {
    var to = ObjectKey.of(successor);
    var isArriving =
        stored.object().status().is(Status.AVAILABLE)
            && (new MoveRecord(entry).awaitsMarks() || successor.status().is(Status.RECONCILING));
    var works =
        (successor.status().is(Status.AVAILABLE) || isArriving)
            && entry.proven() != null
            && !entry.hasLostAccess()
            && !Rotation.isReplacingRefused(entry);
    if (works && to.namespace().equals(stored.key().namespace())) {
      passOnSecrets(successor, entry);
    } else {
      environment.publisher().forget(stored.key());
      var last = stored.object().status().password();
      var password = entry.password();
      works &=
          stored.object().status().is(Status.AVAILABLE)
              && !(stored.kind().logic() instanceof IssuesCredentials)
              && (password == null || (last != null && last.version() == password.version()));
    }
    if (entry.password() != null && successor.status().hasReason(Reason.Standby.name())) {
      // The owning cluster may change the password at any time, and no status here would show it.
      memory.requeueBy(memory.nextPoll());
    }
    status.available(works);
    var moved = "It has moved to " + to;
    return works
        ? new Progress.Done(
            new Outputs(
                Map.of(Outputs.MOVED, moved + ". Delete this object once no workload names it")))
        : new Progress.Stalled(
            Reason.Moved,
            moved + ", and its Secret is not known to work any more",
            "Use that object, and delete this one.");
  }

  private void passOnSecrets(ChandlerObject<?> successor, LedgerEntry entry) {
    var taken = takenBy(successor);
    var own = options();
    if (taken.isEmpty()) {
      publishRenamed(successor, entry, own);
      return;
    }
    environment.publisher().handOver(stored.key(), successor, taken.get());
    if (taken.get().equals(Api.filesSecret(stored.key().kind(), stored.key().name()))) {
      environment.publisher().forget(stored.key());
    } else {
      publishRenamed(
          successor,
          entry,
          new SecretOptions(null, own.annotations(), own.adopt(), own.template(), List.of()));
    }
  }

  /** The one of this object's Secrets that the new object has named as its copy, if any. */
  private Optional<String> takenBy(ChandlerObject<?> successor) {
    return Optional.ofNullable(((CloudSpec) successor.getSpec()).secret())
        .filter(_ -> successor.getMetadata().getNamespace().equals(stored.key().namespace()))
        .map(SecretOptions::name)
        .filter(options().fileSecrets(stored.key().kind(), stored.key().name())::contains);
  }

  private void publishRenamed(
      ChandlerObject<?> successor, LedgerEntry entry, SecretOptions options) {
    var kind = stored.key().kind();
    // A pod finds its certificates in a folder that is named after the object which it uses.
    var theirs = Api.certificatesFolder(kind, successor.getMetadata().getName()) + "/";
    var ours = Api.certificatesFolder(kind, stored.key().name()) + "/";
    if (publishing().publishAs(entry, options, it -> it.replace(theirs, ours))) {
      status.published(entry.password());
    }
  }

  private void publish(LedgerEntry entry, SecretOptions options) {
    if (stored.object().status().is(Status.AVAILABLE)) {
      var _ = publishing().publishAs(entry, options, UnaryOperator.identity());
    }
  }

  private Publishing<S> publishing() {
    return new Publishing<>(
        stored,
        cluster.resolver().tenancy((CloudSpec) stored.object().getSpec()),
        reader,
        environment.publisher());
  }

  private Progress nameIsKept(Ledger ledger, Address to) {
    var key = stored.key();
    var forget =
        "chandler forget -n %s %s/%s"
            .formatted(key.namespace(), Ascii.toLowerCase(key.kind()), key.name());
    if (cluster.belongsToAnEarlierNamespace(key, ledger.entry())) {
      return new Progress.Stalled(
          Reason.Moved,
          "An earlier namespace with the same name moved an object of this name, and others may still refer to it so",
          "Give this object another name. Or delete it, and have an administrator run: " + forget);
    }
    return new Progress.Stalled(
        Reason.Moved,
        "The resource that had this name has moved to " + Ledgers.keyOf(to),
        "To move it back, set %s: %s here, in place of any %s. To use the name for another resource, delete this object and run: %s"
            .formatted(
                Annotations.MOVED_FROM,
                MoveIntent.spelled(Ledgers.keyOf(to), key.namespace()),
                Annotations.MOVE_TO,
                forget));
  }

  /**
   * What the object's deletion waits for. Its Secrets would go with it, and a pod cannot restart a
   * container without them.
   */
  Optional<Progress> awaitPods(Ledger ledger) {
    var key = stored.key();
    var record = new MoveRecord(ledger.entry());
    var deleted = Instant.parse(stored.object().getMetadata().getDeletionTimestamp());
    if (reader.namespace(key.namespace()).filter(it -> !it.isMarkedForDeletion()).isEmpty()
        || (!record.hasLeft()
            && (record.offer().isEmpty()
                || environment.clock().instant().isAfter(deleted.plus(LONGEST_UNCLAIMED))))) {
      return Optional.empty();
    }
    var secrets = new ArrayList<>(options().secrets(key.kind(), key.name()));
    if (run(ledger) instanceof Progress.Stalled) {
      return Optional.empty();
    }
    record.movedTo().flatMap(this::find).flatMap(this::takenBy).ifPresent(secrets::remove);
    var pods = environment.consumers().podsUsing(key, secrets);
    return Optional.<Progress>of(
            new Progress.Waiting(
                record.hasLeft() ? Reason.Moved : Reason.Moving,
                "It will be deleted once these pods have been replaced by ones that use its new name: "
                    + Joiner.on(", ").join(Iterables.limit(pods, MOST_NAMED)),
                memory.nextPoll(),
                null))
        .filter(_ -> !pods.isEmpty());
  }

  private SecretOptions options() {
    return requireNonNullElse(((CloudSpec) stored.object().getSpec()).secret(), SecretOptions.NONE);
  }

  private Optional<ChandlerObject<?>> find(Address address) {
    return reader.object(stored.kind(), address.namespace(), address.name());
  }
}
