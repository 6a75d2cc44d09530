package dev.chandler.reconciler.history;

import com.google.common.collect.Sets;
import dev.chandler.api.Annotations;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Change;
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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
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
  /** What an object's next reconcile needs of this one's. Losing it costs one read, as a rule. */
  public static final class Memory {
    private @Nullable History unsaved;
    private @Nullable Integer recorded;
  }

  private final StoredObject<?> stored;
  private final ClusterReader reader;
  private final Kinds kinds;
  private final Histories histories;
  private final Memory memory;
  private final Redaction redaction;
  private final ObjectEntries edits;
  private final MoveEntries moves;

  /** The edits that have yet to be made, because the history could not be read. */
  private final List<Consumer<HistoryDraft>> pending = new ArrayList<>();

  private Optional<Ledger> ledger = Optional.empty();
  private Optional<BasisChange> basis = Optional.empty();
  private List<Address> users = List.of();
  private Optional<List<String>> differences = Optional.empty();
  private Optional<Address> movedTo = Optional.empty();
  private Optional<String> retained = Optional.empty();
  private Optional<Outcome> maintained = Optional.empty();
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
    var change = new BasisChange(own.entry().basisInForce(), next, kinds, histories);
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
    record(
        history -> {
          var causes = causes(history);
          var entry = isDrift ? causes.ofDrift() : causes.ofPlan(change.needsApproval());
          entry.begin(redaction.actions(change));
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
    record(
        history ->
            (cause == Cause.DRIFT ? causes(history).ofDrift() : causes(history).ofMaintenance())
                .begin(redaction.actions(change)));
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

  /** Notes the differences that a survey has found. */
  public void surveyed(List<String> found) {
    differences = Optional.of(found);
  }

  public void moved(Address to) {
    movedTo = Optional.of(to);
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
   * @return false if the history could not be stored, and the object should be reconciled again
   */
  public boolean finish(Progress progress, boolean reachedEnd) {
    var outcome = Outcome.of(progress, redaction);
    int all = digest(outcome, reachedEnd);
    if (Objects.equals(memory.recorded, all)) {
      return true;
    }
    if (stored.object().isMarkedForDeletion()) {
      finishRemoval(outcome);
    } else {
      record(history -> finishReconcile(history, outcome, reachedEnd));
    }
    var isStored = pending.isEmpty() && memory.unsaved == null;
    memory.recorded = isStored ? all : null;
    return isStored;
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
  private void finishRemoval(Outcome outcome) {
    var isIdle = outcome.result() == Result.Applied && retained.isEmpty() && pending.isEmpty();
    pending.add(
        history ->
            new Results(history, causes(history), outcome).ofRemoval(retained, mayBeThrowaway));
    save(
        history -> {
          if (isIdle && !edits.isKnownTo(history)) {
            history.deleters = List.of();
          } else {
            edit(history);
          }
        });
  }

  /** All that {@link #finish} depends on, as far as it can change while nothing is applied. */
  private int digest(Outcome outcome, boolean reachedEnd) {
    var metadata = stored.object().getMetadata();
    var held = outcome.held();
    return Objects.hash(
        metadata.getUid(),
        metadata.getGeneration(),
        outcome.result(),
        outcome.reason(),
        held == null ? "" : held.id(),
        reachedEnd,
        ledger.map(it -> it.entry().password()).map(Password::version),
        basis.map(BasisChange::to),
        maintained.map(it -> List.of(it.result(), it.reason())),
        differences,
        movedTo);
  }

  private void see(Ledger own) {
    ledger = Optional.of(own);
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
    pending.add(change);
    save(this::edit);
  }

  private void edit(HistoryDraft history) {
    edits.addTo(history);
    ledger.ifPresent(
        it -> {
          history.note(Fact.THROWAWAY, isThrowaway ? "true" : "");
          moves.addArrival(history, it);
          new RotationEntries<>(stored).addTo(history, it.entry());
        });
    movedTo.ifPresent(it -> moves.addDeparture(history, it));
    causes(history).dropOutdated();
    pending.forEach(it -> it.accept(history));
  }

  private void save(Consumer<HistoryDraft> edit) {
    memory.recorded = null;
    var object = stored.key();
    var key =
        object.namespace().isEmpty()
            ? Optional.of(new History.Key(object, ""))
            : reader
                .namespace(object.namespace())
                .map(it -> new History.Key(object, it.getMetadata().getUid()));
    if (key.isEmpty()) {
      return;
    }
    var unsaved = Optional.ofNullable(memory.unsaved).filter(it -> it.key().equals(key.get()));
    try {
      memory.unsaved = histories.update(key.get(), unsaved.orElse(null), edit).orElse(null);
      pending.clear();
    } catch (RuntimeException e) {
      Histories.warn(key.get(), e);
    }
  }
}
