package dev.chandler.reconciler.history;

import com.google.common.collect.Sets;
import dev.chandler.api.Annotations;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Change;
import dev.chandler.core.Differences;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Request;
import dev.chandler.core.StagePipeline.Cause;
import dev.chandler.manifests.Kinds;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.History.Fact;
import dev.chandler.reconciler.history.History.Track;
import dev.chandler.reconciler.ledger.Ledgers;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Records what one reconcile does in its object's history. None of its methods fails.
 *
 * <p>A plan is recorded before it is applied, in an entry that stays open until a reconcile reports
 * its end. So after a kill, the next reconcile finds that entry and adds no other. All else is
 * found by comparing the object and its Ledger with what the history has seen last.
 */
public final class Recorder {
  /** What an object's next reconcile needs of this one's. Losing it costs one read. */
  public static final class Memory {
    private @Nullable Finish last;
  }

  /** All that {@link #finish} depends on, as far as it can change while nothing is applied. */
  private record Finish(
      String uid,
      long generation,
      Outcome.Gist outcome,
      boolean reachedEnd,
      Optional<Integer> passwordVersion,
      Optional<String> basisDigest,
      Optional<Outcome.Gist> maintained,
      Optional<List<String>> differences,
      Optional<Address> movedTo) {}

  private final StoredObject<?> stored;
  private final ClusterReader reader;
  private final Kinds kinds;
  private final Histories histories;
  private final Memory memory;
  private final ObjectEntries edits;
  private final MoveEntries moves;

  private Redaction redaction;
  private Optional<Ledger> ledger = Optional.empty();
  private Optional<BasisChange> basis = Optional.empty();
  private List<Address> users = List.of();
  private Optional<List<String>> differences = Optional.empty();
  private Optional<Address> movedTo = Optional.empty();
  private Optional<String> retained = Optional.empty();
  private Optional<Outcome> maintained = Optional.empty();
  private boolean mayHaveGiven;
  private boolean isThrowaway;
  private boolean mayBeThrowaway;

  public Recorder(
      StoredObject<?> stored,
      ClusterReader reader,
      Kinds kinds,
      Ledgers ledgers,
      Histories histories,
      Memory memory) {
    this.stored = stored;
    this.reader = reader;
    this.kinds = kinds;
    this.histories = histories;
    this.memory = memory;
    this.redaction = new Redaction(stored.kind(), stored.written());
    this.edits = new ObjectEntries(stored, new SpecFields(histories.key()));
    this.moves = new MoveEntries(stored, reader, ledgers, histories);
  }

  /** Call this before the basis is written to the Ledger, which then forgets the one in force. */
  public void advancing(Ledger own, LedgerEntry.Basis next) {
    see(own);
    redaction = redaction.knowing(next);
    var change = BasisChange.of(stored.kind(), own, next, kinds, histories);
    basis = Optional.of(change);
    // Neither change need lead to a plan. And those that follow an object look for its editor as
    // soon as its Ledger has the edit.
    if (!reports() && (change.altersSpec() || (change.isNew() && !stored.kind().isManaged()))) {
      record(history -> causes(history).ofBasis());
    }
  }

  /** Notes which objects have come to ask something else of this one. */
  public void requestedBy(List<ReceivedRequest> before, List<ReceivedRequest> after) {
    users =
        Sets.symmetricDifference(permitted(before), permitted(after)).stream()
            .map(Map.Entry::getKey)
            .distinct()
            .sorted(Comparator.comparing(Address::path))
            .toList();
  }

  private static Set<Map.Entry<Address, Request>> permitted(List<ReceivedRequest> requests) {
    return requests.stream()
        .filter(ReceivedRequest::permitted)
        .map(it -> Map.entry(it.user().address(), it.request()))
        .collect(Collectors.toSet());
  }

  /** Records a plan for the present spec or the deletion, before any of it is applied. */
  public void intends(Ledger own, Change change, Cause cause) {
    see(own);
    var isDrift = cause == Cause.DRIFT && own.entry().served();
    var actions = redaction.actions(change);
    record(
        history -> {
          var causes = causes(history);
          var entry = isDrift ? causes.ofDrift() : causes.ofPlan(change.needsApproval());
          entry.begin(actions);
          if (cause == Cause.APPROVAL) {
            entry.approve(
                change.id(),
                new Stamps(stored.object().getMetadata())
                    .ofRequest(Annotations.APPROVE, change.id()));
          }
        });
  }

  /** The same for a plan that keeps up the last applied spec, or only withdraws access. */
  public void maintains(Ledger own, Change change, Cause cause) {
    see(own);
    var actions = redaction.actions(change);
    record(
        history ->
            (cause == Cause.DRIFT ? causes(history).ofDrift() : causes(history).ofMaintenance())
                .begin(actions));
  }

  /** Notes the result of such plans. */
  public void maintained(Ledger own, Progress progress) {
    see(own);
    maintained = Optional.of(Outcome.of(progress, redaction));
  }

  /** Records that a repair has had no effect, and will not be repeated. */
  public void unrepaired() {
    record(
        history ->
            history
                .find(Track.UPKEEP)
                .ifPresent(
                    it -> it.end(Outcome.saying(Result.Failed, "The repair has had no effect"))));
  }

  /**
   * Notes the differences that a survey has found.
   *
   * @param wording is given them with their secrets masked
   */
  public void surveyed(Differences found, Function<Differences, List<String>> wording) {
    differences = Optional.of(wording.apply(new Differences(redaction.masked(found.actions()))));
  }

  /** Notes that the name's resource has left, which may have been an earlier object's. */
  public void moved(Address to, boolean mayBeOwn) {
    movedTo = Optional.of(to);
    mayHaveGiven = mayBeOwn;
  }

  /** Notes that the deleted object is to leave no record if it has never created anything. */
  public void mayBeThrowaway() {
    mayBeThrowaway = true;
  }

  public void retained(String why) {
    retained = Optional.of(why);
  }

  /**
   * Records the result of the reconcile. If it has nothing new to say, this reads nothing either.
   *
   * @param reachedEnd whether the last stage has run
   */
  public void finish(Progress progress, boolean reachedEnd) {
    var outcome = Outcome.of(progress, redaction);
    var metadata = stored.object().getMetadata();
    var finish =
        new Finish(
            metadata.getUid(),
            metadata.getGeneration(),
            outcome.gist(),
            reachedEnd,
            ledger.map(it -> it.entry().password()).map(Password::version),
            basis.map(BasisChange::digest),
            maintained.map(Outcome::gist),
            differences,
            movedTo);
    if (finish.equals(memory.last) || key().isEmpty()) {
      return;
    }
    if (stored.object().isMarkedForDeletion()) {
      update(history -> finishRemoval(history, outcome));
    } else {
      record(history -> finishReconcile(history, outcome, reachedEnd));
    }
    memory.last = finish;
  }

  private void finishReconcile(HistoryDraft history, Outcome outcome, boolean reachedEnd) {
    if (reachedEnd && !stored.kind().isManaged()) {
      history.find(Track.CHANGE).ifPresent(it -> it.revision = revision().orElse(null));
    }
    // The end may be that of a password change, which is finished under the basis before.
    var isInForce =
        reachedEnd
            && basis.isPresent()
            && basis.map(BasisChange::to).equals(ledger.flatMap(it -> it.entry().basisInForce()))
            && ledger.orElseThrow().entry().inForce();
    new Results(history, causes(history), outcome).ofReconcile(isInForce, reports());
    maintained.ifPresent(it -> new Results(history, causes(history), it).ofUpkeep());
    (reports() ? differences : Optional.of(List.<String>of()))
        .ifPresent(it -> Results.ofSurvey(history, it));
  }

  /**
   * An object that the history does not know, and that goes with nothing done, gets no entry. It
   * may be a throwaway one whose history was erased just before a kill.
   */
  private void finishRemoval(HistoryDraft history, Outcome outcome) {
    var isIdle = outcome.result() == Result.Applied && retained.isEmpty();
    if (isIdle && !edits.isKnownTo(history) && !history.isSubstitute()) {
      var uid = stored.object().getMetadata().getUid();
      history.deleters = history.deleters.stream().filter(it -> !it.uid().equals(uid)).toList();
    } else {
      compare(history);
      new Results(history, causes(history), outcome).ofRemoval(retained, mayBeThrowaway);
    }
  }

  private void see(Ledger own) {
    ledger = Optional.of(own);
    redaction = redaction.knowing(own.entry());
    // A removal empties the Ledger.
    isThrowaway = own.entry().isThrowaway();
  }

  private Optional<String> revision() {
    return ledger.map(it -> it.entry().proven()).flatMap(it -> it.outputs().text(Status.REVISION));
  }

  private boolean reports() {
    return ReportableSpec.reports(stored.object().getSpec());
  }

  private Causes causes(HistoryDraft history) {
    return new Causes(history, basis, users);
  }

  private void record(Consumer<HistoryDraft> change) {
    update(
        history -> {
          compare(history);
          change.accept(history);
        });
  }

  /** Adds the entries for all that the object and its Ledger have, and the history has not seen. */
  private void compare(HistoryDraft history) {
    var wasKnown = edits.isKnownTo(history);
    edits.addTo(history);
    ledger.ifPresent(
        it -> {
          history.note(Fact.THROWAWAY, isThrowaway ? "true" : "");
          moves.addArrival(history, it);
          new RotationEntries<>(stored).addTo(history, it.entry());
        });
    if (movedTo.isPresent()) {
      moves.addDeparture(history, movedTo.get(), wasKnown && mayHaveGiven);
    } else if (basis.isPresent()) {
      // The name has a resource again, which may move in its turn.
      history.note(Fact.MOVED_TO, "");
    }
    causes(history).dropOutdated();
  }

  private void update(Consumer<HistoryDraft> edit) {
    memory.last = null;
    key().ifPresent(it -> histories.update(it, edit));
  }

  /** Empty while the cache lacks the object's namespace. */
  private Optional<History.Key> key() {
    var object = stored.key();
    return object.namespace().isEmpty()
        ? Optional.of(new History.Key(object, ""))
        : reader
            .namespace(object.namespace())
            .map(it -> new History.Key(object, it.getMetadata().getUid()));
  }
}
