package dev.chandler.reconciler;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.Annotations;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Status;
import dev.chandler.core.AccessWithdrawal;
import dev.chandler.core.Adoption;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Differences;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Observations;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.core.Survey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reconciles an object with {@code spec.drift: Report}. It surveys the cloud, shows the
 * differences, and publishes a Secret for the resource as it is.
 */
record Reporting<S>(Pipelines<S> pipelines, Narrowing<S> narrowing, Publishing<S> publishing) {
  private static final int MOST_DIFFERENCES = 50;
  private static final int LONGEST_VALUE = 200;

  /** One survey, with the password that it assumed. */
  private record Trial(Blueprint blueprint, Survey.Result result, @Nullable Password password) {
    static final Comparator<Trial> BEST_FIRST =
        Comparator.comparing((Trial it) -> !(it.result.progress() instanceof Progress.Done))
            .thenComparingInt(it -> it.result.differences().actions().size());
  }

  /**
   * Withdraws access that Chandler once granted, and that has been taken away since. Returns what
   * that is waiting for, or empty once there is nothing to withdraw.
   */
  Optional<Progress> withdraw(Ledger ledger, BooleanSupplier isStandby, boolean driftCheckDue) {
    var object = pipelines.stored().object();
    var memory = pipelines.memory();
    var isEdited =
        !object.getMetadata().getGeneration().equals(object.status().observedGeneration());
    var withdrawal =
        ReportedWithdrawal.of(
                pipelines.stored().kind(), narrowing, ledger, driftCheckDue || isEdited)
            .filter(_ -> !isStandby.getAsBoolean())
            .orElse(null);
    if (withdrawal == null) {
      return Optional.empty();
    }
    var unfinished =
        withdrawal.run(
            pipelines.environment().names(),
            memory.maintenanceBackoff(),
            new StagePipeline.Observer() {
              @Override
              public void intends(Ledger own, Change change, StagePipeline.Cause cause) {
                pipelines.status().history().maintains(own, change, cause);
              }

              @Override
              public void applying(String stage, Change change) {
                pipelines.status().withdrawing(stage, change);
                memory.forceDriftCheck();
              }
            });
    pipelines
        .status()
        .history()
        .maintained(ledger, unfinished.orElse(new Progress.Done(Outputs.NONE)));
    if (unfinished.orElse(null) instanceof Progress.Waiting waiting && waiting.retryAt() != null) {
      memory.requeueBy(waiting.retryAt());
    }
    if (unfinished.isEmpty()) {
      memory.maintenanceBackoff().reset();
    } else if (withdrawal.stages().hasCause()) {
      pipelines.retryWithdrawal(WithdrawalOutcome.Unfinished.of(List.of(), unfinished.get()));
    }
    if (ledger.entry().hasLostAccess()) {
      publishing.publish(ledger.entry());
      pipelines.status().available(false);
    }
    return unfinished;
  }

  /** Surveys the cloud, unless nothing has changed since the last survey and no check is due. */
  Progress survey(
      S spec,
      Dependencies dependencies,
      LedgerEntry.Basis basis,
      Adoption adoption,
      Ledger ledger) {
    var object = pipelines.stored().object();
    var described = pipelines.blueprint(spec, dependencies, ledger);
    var passwords = passwords(spec, ledger);
    var candidates = passwords.map(FoundPasswords::candidates).orElse(List.of());
    var inputs =
        Json.digest(
            List.of(
                object.getMetadata().getUid(),
                object.getMetadata().getGeneration(),
                basis,
                adoption,
                new Requests(ledger.entry()).received(),
                passwords.map(FoundPasswords::givenDigests).orElse(List.of())));
    var isRepeat = ledger.entry().recorded(LedgerFact.SURVEYED).equals(Optional.of(inputs));
    var proven = ledger.entry().proven();
    if (isRepeat
        && proven != null
        && object.status().is(Status.READY)
        && !pipelines.isDriftCheckDue(object.awaitsReconcile())) {
      return done(ledger.entry(), object.status().differences());
    }

    var started = pipelines.environment().clock().instant();
    pipelines.status().planning(described.stages().getFirst().name());
    var observations = new Observations(ledger);
    var binding = Observations.binding(described);
    var isApproved = observations.isApproved(binding);
    var lacksPassword = passwords.isPresent() && candidates.isEmpty();
    var depth =
        lacksPassword
            ? Survey.Depth.PLANS
            : isApproved ? Survey.Depth.PROVES_ANY : Survey.Depth.PROVES_OWN;
    var routine = isRepeat && !object.awaitsReconcile();
    Function<@Nullable Password, Trial> trial =
        password -> {
          var draft = ledger.draft();
          Optional.ofNullable(password).ifPresent(draft::keep);
          var blueprint = pipelines.undescribed(spec, dependencies, draft);
          var survey =
              new Survey(
                  draft,
                  pipelines.environment().names(),
                  pipelines.memory().backoff(),
                  adoption,
                  depth,
                  routine);
          return new Trial(blueprint, survey.run(blueprint), password);
        };
    var best =
        candidates.stream().map(trial).min(Trial.BEST_FIRST).orElseGet(() -> trial.apply(null));
    var result = best.result();
    var differences = differences(result.differences(), best, passwords);
    if (!(result.progress() instanceof Progress.Waiting)) {
      pipelines.status().differs(differences);
      pipelines
          .status()
          .history()
          .surveyed(result.differences(), it -> differences(it, best, passwords));
      pipelines.memory().checkedDriftAt(started);
    }

    if (!(result.progress() instanceof Progress.Done found)) {
      ledger.record(LedgerFact.SURVEYED, null);
      if (result.progress() instanceof Progress.Stalled it && it.reason() == Reason.Vanished) {
        publishing.withdraw(ledger.entry());
        observations.drop();
      }
      return result.progress();
    }
    if (lacksPassword) {
      throw passwords.orElseThrow().unknown();
    }
    if (result.binds() && !isApproved) {
      pipelines.pipeline(ledger, adoption, false, false).require(List.of(binding));
      observations.approve(binding);
      ledger.record(LedgerFact.SURVEYED, null);
      return survey(spec, dependencies, basis, adoption, ledger);
    }

    keep(best, found.outputs(), basis, ledger);
    ledger.record(LedgerFact.SURVEYED, result.unfinishedLink().isEmpty() ? inputs : null);
    return result.unfinishedLink().orElseGet(() -> done(ledger.entry(), differences));
  }

  /** Stores and publishes what a survey has proven. */
  private void keep(Trial trial, Outputs found, LedgerEntry.Basis basis, Ledger ledger) {
    var result = trial.result();
    Optional.ofNullable(trial.password()).ifPresent(ledger::keep);
    var answers =
        new ReportedAnswers(pipelines.stored().kind(), ledger)
            .after(trial.blueprint().known().plus(found), result.differences().isEmpty());
    new Observations(ledger).keep(trial.blueprint(), basis, found, answers, result.binds());
    pipelines.publishProven(ledger, publishing);
    if (result.unfinishedLink().isEmpty()) {
      pipelines.memory().backoff().reset();
    }
  }

  private Optional<FoundPasswords> passwords(S spec, Ledger ledger) {
    var stored = pipelines.stored();
    return stored
        .kind()
        .passwordRules(spec)
        .map(
            rules ->
                new FoundPasswords(
                    new PasswordSources(stored.key(), (CloudSpec) spec, rules, pipelines.reader()),
                    ledger.entry(),
                    stored.object().status(),
                    stored.object().annotation(Annotations.ROTATE),
                    pipelines.environment().clock().instant()));
  }

  private static List<String> differences(
      Differences found, Trial trial, Optional<FoundPasswords> passwords) {
    var all = new ArrayList<>(found.sentences(LONGEST_VALUE));
    var password = trial.password();
    if (password != null && passwords.filter(it -> it.differsFromSupplied(password)).isPresent()) {
      all.add("The password is not known to be the one in spec.passwordSecret");
    }
    if (all.size() > MOST_DIFFERENCES) {
      var rest = all.subList(MOST_DIFFERENCES - 1, all.size());
      var count = rest.size();
      rest.clear();
      all.add(count + " more, which chandler plan shows");
    }
    return all;
  }

  private static Progress done(LedgerEntry entry, List<String> differences) {
    var sentence =
        differences.isEmpty()
            ? "It matches its spec. Chandler will not change it, since spec.drift is Report"
            : "It differs from its spec, and is left so since spec.drift is Report: "
                + differences.getFirst()
                + (differences.size() == 1 ? "" : "; and more in status.differences");
    return new Progress.Done(
        requireNonNull(entry.proven())
            .outputs()
            .plus(AccessWithdrawal.notes(entry))
            .plus(Outputs.note("drift", sentence))
            .plus(new Outputs(Map.of(Outputs.DRIFTED, !differences.isEmpty()))));
  }
}
