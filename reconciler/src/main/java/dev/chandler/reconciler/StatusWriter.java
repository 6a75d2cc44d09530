package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Strings;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Ledger;
import dev.chandler.core.Password;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Requests;
import dev.chandler.core.StagePipeline;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.Recorder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells users how a reconcile is going, in the status and in Events, and passes its plans on to the
 * history. It writes only when something has changed.
 */
final class StatusWriter implements StagePipeline.Observer {
  static final Progress SUSPENDED =
      Progress.Waiting.forEvent(
          Reason.Suspended, "spec.suspend is set, so nothing is done in the cloud");

  /** Reasons of the Ready condition that no longer apply once planning starts. */
  private static final Set<String> BLOCKED =
      Set.of(
          Reason.WaitingForDependency.name(),
          Reason.NamespaceNotAdmitted.name(),
          Reason.AccountChanged.name(),
          Reason.OutsideLimit.name(),
          Reason.OverQuota.name(),
          Reason.Moving.name(),
          Reason.MoveRefused.name(),
          Reason.Standby.name());

  private final ChandlerObject<?> object;
  private final Environment environment;
  private final ReconcileMetrics metrics;
  private final ObjectMemory memory;
  private final Recorder history;
  private final RunLog log;
  private final StatusBuilder next;

  private Status written;
  private Progress.@Nullable Stalled override;
  private @Nullable Ledger linked;
  private @Nullable WithdrawalOutcome withdrawal;

  StatusWriter(
      StoredObject<?> stored,
      Environment environment,
      ReconcileMetrics metrics,
      ObjectMemory memory,
      Recorder history) {
    this.object = stored.object();
    this.environment = environment;
    this.metrics = metrics;
    this.memory = memory;
    this.history = history;
    this.written = object.status();
    this.log = new RunLog(written, object.getMetadata().getGeneration(), environment.clock());
    this.next = new StatusBuilder(stored.kind(), object);
    metrics.saw(stored.key(), written);
  }

  Recorder history() {
    return history;
  }

  /** Makes the names and stages in the status come from this blueprint and Ledger from now on. */
  void describe(Blueprint blueprint, Ledger ledger) {
    next.work = new StatusBuilder.Work(blueprint, ledger);
    linksFrom(ledger);
  }

  /** Makes the links in the status come from this Ledger from now on. */
  void linksFrom(Ledger ledger) {
    linked = ledger;
  }

  /** Records that the object's links are another object's by now. */
  void unlink() {
    linked = null;
    next.links = new StatusBuilder.Links(List.of(), null);
    next.usedBy = List.of();
  }

  void usedBy(List<String> users) {
    next.usedBy = users;
  }

  void followingTemplate(String revision) {
    next.templateRevision = revision;
  }

  /**
   * Records which revision of an Account or a Preset the object follows.
   *
   * @param inRollout whether the object takes a place in that revision's rollout
   */
  void following(String source, String revision, boolean inRollout) {
    next.follows.put(source, new StatusBuilder.Following(revision, inRollout));
  }

  /**
   * Records that the cloud now matches the revisions that the object follows, even if the object
   * still waits for something else.
   */
  void reachedEnd() {
    next.reachedEnd = true;
  }

  boolean hasReachedEnd() {
    return next.reachedEnd;
  }

  void available(boolean whether) {
    next.available = whether;
  }

  /** Records that the Secrets now hold this password. */
  void published(@Nullable Password current) {
    next.password =
        current == null
            ? null
            : new Status.PasswordStatus(
                current.version(), Instant.ofEpochSecond(current.since()).toString());
  }

  /** Null records that the object is not throwaway. */
  void throwaway(Status.@Nullable Throwaway described) {
    next.throwaway = described;
  }

  /** Records that another cluster owns the state. */
  void standingBy() {
    next.standby = true;
  }

  /** Reports this stall at the end of the reconcile, in place of any other result. */
  void override(Progress.Stalled stalled) {
    override = stalled;
  }

  /** Adds this to the message with which the reconcile ends, in place of any earlier outcome. */
  void withdrawal(WithdrawalOutcome outcome) {
    withdrawal = outcome;
  }

  /**
   * An observer for a pipeline that runs an earlier spec. The status describes the present spec, so
   * this reports only drift, and that the object is no longer Ready.
   */
  StagePipeline.Observer ofMaintenance(boolean checksDrift) {
    return new StagePipeline.Observer() {
      @Override
      public void intends(Ledger ledger, Change change, StagePipeline.Cause cause) {
        history.maintains(ledger, change, cause);
      }

      @Override
      public void unrepaired(String stage, Change change) {
        history.unrepaired();
      }

      @Override
      public void drifted(String stage, Change change) {
        if (checksDrift) {
          StatusWriter.this.drifted(stage, change);
        }
      }

      @Override
      public void applying(String stage, Change change) {
        // The status may still be that of the last reconcile, and this change may break the Secret.
        if (written.is(Status.READY)) {
          StatusWriter.this.applying(stage, change);
        }
      }
    };
  }

  /**
   * Reports that a stage is being planned. A drift check or a retry is not reported, since it may
   * find nothing new.
   */
  @Override
  public void planning(String stage) {
    var newSpec = !object.getMetadata().getGeneration().equals(written.observedGeneration());
    var unblocked =
        written.condition(Status.READY).filter(it -> BLOCKED.contains(it.reason())).isPresent();
    var newRevision =
        !Objects.equals(next.templateRevision, Revisions.ofTemplate(written).target());
    if (newSpec || unblocked || newRevision) {
      write(Progress.Waiting.forEvent(Reason.Planning, "Planning stage " + stage));
    }
  }

  @Override
  public void intends(Ledger ledger, Change change, StagePipeline.Cause cause) {
    history.intends(ledger, change, cause);
  }

  @Override
  public void drifted(String stage, Change change) {
    environment
        .events()
        .warning(
            object,
            "Drifted",
            "Changed outside Chandler, and being put back: " + describeDrift(change));
    metrics.drift(object.getKind()).increment();
    log.add("Drifted: " + describeDrift(change));
  }

  /**
   * Reports a repair that had no effect, and schedules one more drift check soon. A stale read from
   * the cloud looks the same as a failed repair.
   */
  @Override
  public void unrepaired(String stage, Change change) {
    environment
        .events()
        .warning(
            object,
            "NotRepaired",
            "The repair has left this as it was, and will not be repeated: "
                + describeDrift(change));
    history.unrepaired();
    memory.addDriftCheck(environment.clock().instant().plus(Duration.ofMinutes(1)));
  }

  /** Reports the differences that a survey has found, with an Event if they are news. */
  void differs(List<String> differences) {
    if (!differences.isEmpty() && !differences.equals(next.differences)) {
      var text = "Differs from its spec, and is left so: " + String.join("; ", differences);
      environment.events().warning(object, Reason.Drifted.name(), text);
      metrics.drift(object.getKind()).increment();
    }
    next.differences = differences;
  }

  /** Reports the one kind of change that is made under {@code spec.drift: Report}. */
  void withdrawing(String stage, Change change) {
    var text = "Withdrawing access that Chandler had granted: " + change.summary();
    environment.events().normal(object, "Withdrawn", text);
    log.add(text);
    if (written.is(Status.READY)) {
      write(Progress.Waiting.forEvent(Reason.Applying, "Applying stage " + stage + ": " + text));
    }
  }

  private static String describeDrift(Change change) {
    return change.actions().stream().map(StatusWriter::describeDrift).collect(joining("; "));
  }

  private static String describeDrift(Action action) {
    return switch (action.verb()) {
      case UPDATE -> action.resource() + " " + action.differences();
      case DELETE ->
          "removed "
              + action.resource()
              + action.differences().stream().map(it -> " " + it.before()).collect(joining());
      default -> action.resource() + " (" + action.verb().word() + ")";
    };
  }

  @Override
  public void applying(String stage, Change change) {
    // A call may be repeated until a permission takes effect. Reporting each attempt would hide
    // what the object is waiting for.
    if (memory.isRepeated(stage + change.id())
        && written.hasReason(Reason.WaitingForCloud.name())) {
      return;
    }
    change.actions().forEach(it -> log.add("Planned: " + it));
    announce(
        Progress.Waiting.forEvent(
            Reason.Applying, "Applying stage " + stage + ": " + change.summary()));
  }

  /** Writes the result of the reconcile. */
  void finish(Progress result) {
    var progress = override == null ? result : override;
    next.finish(progress);
    announce(withdrawal == null ? progress : withdrawal.addedTo(progress));
  }

  /** Writes the status, and an Event if its reason or message has changed. */
  private void announce(Progress progress) {
    var before = headline(written);
    write(progress);
    if (headline(written).equals(before)) {
      return;
    }
    var ready = written.condition(Status.READY).orElseThrow();
    if (progress instanceof Progress.Stalled
        || ready.reason().equals(Reason.Retrying.name())
        || (withdrawal instanceof WithdrawalOutcome.Unfinished it && it.hasFailed())) {
      environment.events().warning(object, ready.reason(), ready.message());
    } else if (!ready.reason().equals(Reason.Drifted.name())) {
      environment.events().normal(object, ready.reason(), ready.message());
    }
  }

  private void write(Progress progress) {
    var conditions =
        new Conditions(written, object.getMetadata().getGeneration(), environment.clock().instant())
            .of(progress, next.available, next.standby);
    var ready = conditions.getFirst();
    if (!headline(written).equals(Optional.of(headline(ready)))) {
      log.add(
          ready.reason().equals(Reason.Applying.name())
              ? ready.message().replaceFirst(":.*", "")
              : headline(ready));
    }
    if (linked != null) {
      next.links =
          new StatusBuilder.Links(
              Users.usedThrough(linked, environment.kinds()),
              Strings.emptyToNull(new Requests(linked.entry()).revision()));
    }
    var status = next.build(written, progress, conditions, log.lines());
    if (!status.equals(written)) {
      environment.api().writeStatus(object, status);
      written = status;
      metrics.saw(ObjectKey.of(object), status);
    }
  }

  private static Optional<String> headline(Status status) {
    return status.condition(Status.READY).map(StatusWriter::headline);
  }

  private static String headline(Status.Condition ready) {
    return ready.reason() + ": " + ready.message();
  }
}
