package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.chandler.api.Api;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.CleanupRequest.Answer;
import dev.chandler.api.CleanupRequest.Outcome;
import dev.chandler.core.Backoff;
import dev.chandler.core.Failure;
import dev.chandler.core.Ledger;
import dev.chandler.core.MoveRecord;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import dev.chandler.reconciler.history.CleanupEntries;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.ledger.Ledgers;
import dev.chandler.reconciler.review.PlannedActions;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Carries out a {@link CleanupRequest}. It finds the record, makes sure that nothing else is using
 * it, and leaves the rest to {@link Forgetting} or {@link Purge}. It may be run again at any point.
 */
public final class Cleanup {
  private final CleanupRequest request;
  private final CleanupRequest.Spec asked;
  private final ClusterReader reader;
  private final Environment environment;
  private final Ledgers ledgers;
  private final Backoff backoff;

  /** The backoff paces the retries of this one request. */
  public Cleanup(
      CleanupRequest request, ClusterReader reader, Environment environment, Backoff backoff) {
    this.request = request;
    this.asked = request.getSpec();
    this.reader = reader;
    this.environment = environment;
    this.ledgers = environment.ledgers();
    this.backoff = backoff;
  }

  /**
   * Does all that can be done without waiting.
   *
   * @param starting is given the answer to store before the first change
   * @return {@link Outcome#Working} if it must be run again
   */
  public Answer run(Consumer<Answer> starting) {
    ObjectKey key;
    try {
      key = new ObjectKey(asked.kind(), namespace(), asked.name());
    } catch (Failure refused) {
      return answerTo(refused);
    }
    var answer = attempt(key, starting);
    if (answer.outcome() == Outcome.Done || answer.outcome() == Outcome.Refused) {
      history().ended(key, answer);
    }
    return answer;
  }

  private CleanupEntries history() {
    return new CleanupEntries(request, environment.histories());
  }

  private Answer attempt(ObjectKey key, Consumer<Answer> starting) {
    try {
      var kind =
          environment
              .kinds()
              .named(asked.kind())
              .filter(it -> it.isCloud() && it.name().equals(asked.kind()))
              .orElseThrow(
                  () -> refusal(asked.kind() + " is not a namespaced kind", "Name another."));
      var answer = run(kind, key, starting);
      if (answer.outcome() == Outcome.Done) {
        new QuotaRelease(reader, environment).of(key);
      }
      return answer;
    } catch (Failure failure) {
      return answerTo(failure);
    }
  }

  private <S> Answer run(KindType<S, ?> kind, ObjectKey key, Consumer<Answer> starting) {
    var ledger = find(kind, key).orElse(null);
    if (ledger == null) {
      var status = request.getStatus();
      if (status != null && !status.planId().isEmpty()) {
        return new Answer(Outcome.Done, key + " has no record any more");
      }
      throw refusal("There is no retained record of " + key, "See chandler status --retained.");
    }
    var record =
        new RetainedRecord<>(
            kind,
            ledger,
            request,
            new ClusterObjects(key.namespace(), reader, environment),
            environment,
            backoff);
    try {
      record.checkIsFree();
      var work =
          asked.operation() == CleanupRequest.Operation.Purge
              ? new Purge<>(record, reader).plan()
              : new Forgetting<>(record, reader).plan();
      return carryOut(record, work, starting);
    } catch (Failure failure) {
      if (answerTo(failure).outcome() != Outcome.Working) {
        record.release();
      }
      throw failure;
    }
  }

  private Answer carryOut(
      RetainedRecord<?> record, RetainedRecord.Work work, Consumer<Answer> starting) {
    var actions = Stream.concat(record.inheritance().stream(), work.actions().stream()).toList();
    var pipeline = record.pipeline("");
    var change = pipeline.identify(actions);
    var shown = actions.stream().map(PlannedActions::of).toList();
    try {
      // An approval covers this request's further attempts, and no other request.
      record
          .pipeline(Strings.nullToEmpty(asked.approve()))
          .require(actions, request.getMetadata().getUid());
    } catch (Failure held) {
      if (held.reason() != Reason.AwaitingApproval) {
        throw held;
      }
      record.release();
      return new Answer(Outcome.AwaitingApproval, "Nothing has been changed", change.id(), shown);
    }
    history().intends(record.kind(), record.ledger(), change);
    starting.accept(new Answer(Outcome.Working, "The plan is being applied", change.id(), shown));
    record.hold();
    var result = work.apply().get();
    ledgers.forget(record.ledger().address());
    return new Answer(Outcome.Done, result, change.id(), shown);
  }

  private String namespace() {
    var own = request.getMetadata().getNamespace();
    if (asked.inNamespace() != null && !own.equals(Api.NAMESPACE)) {
      throw refusal("spec.inNamespace may be set only in namespace " + Api.NAMESPACE, "Remove it.");
    }
    return requireNonNullElse(asked.inNamespace(), own);
  }

  private Optional<Ledger> find(KindType<?, ?> kind, ObjectKey key) {
    var found =
        ledgers.list().stream()
            .map(ClusterLedgerStore.Listed::address)
            .filter(it -> Ledgers.keyOf(it).equals(key))
            .filter(it -> asked.accountId() == null || it.cloudAccount().equals(asked.accountId()))
            .map(ledgers::open)
            .filter(
                it ->
                    new RecordedResources(kind, it.entry()).any()
                        || it.entry().served()
                        || new MoveRecord(it.entry()).hasLeft())
            .toList();
    if (found.size() > 1) {
      throw refusal(
          key
              + " has records in the AWS accounts "
              + found.stream()
                  .map(it -> it.address().cloudAccount())
                  .sorted()
                  .collect(joining(", ")),
          "Choose one with --account-id.");
    }
    return found.stream().findFirst();
  }

  private Answer answerTo(Failure failure) {
    var before = request.getStatus();
    return switch (failure.progress(backoff)) {
      case Progress.Waiting waiting when waiting.retryAt() != null ->
          before == null
              ? new Answer(Outcome.Working, waiting.what())
              : new Answer(Outcome.Working, waiting.what(), before.planId(), before.actions());
      case Progress.Stalled stalled -> new Answer(Outcome.Refused, stalled.message());
      default -> new Answer(Outcome.Refused, failure.advice());
    };
  }

  static Failure refusal(String cause, String fix) {
    return Failure.permanent(Reason.NotAllowed, cause, fix);
  }
}
