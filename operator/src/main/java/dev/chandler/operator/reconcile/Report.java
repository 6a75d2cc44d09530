package dev.chandler.operator.reconcile;

import static java.util.stream.Collectors.joining;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudObject;
import dev.chandler.api.Status;
import dev.chandler.core.Action;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Change;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.Line;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.ObjectKey;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells users how a pass is going, in the status and in Events. It writes only what is news. */
final class Report implements Line.Observer {
  static final Progress SUSPENDED =
      Progress.Waiting.forEvent(
          Reason.Suspended, "spec.suspend is set, so nothing is done in the cloud");

  /** Reasons that no longer hold once planning starts. */
  private static final Set<String> BLOCKED =
      Set.of(
          Reason.WaitingForDependency.name(),
          Reason.NamespaceNotAdmitted.name(),
          Reason.AccountChanged.name(),
          Reason.Standby.name());

  private final ChandlerObject<?> object;
  private final Services services;
  private Status written;
  private boolean available;
  private boolean standby;
  private @Nullable String handledReconcile;
  private @Nullable Work work;

  private record Work(Blueprint blueprint, Ledger ledger) {}

  Report(ChandlerObject<?> object, Services services) {
    this.object = object;
    this.services = services;
    this.written = object.status();
    this.handledReconcile = written.lastHandledReconcile();
    this.available = written.is(Status.AVAILABLE);
  }

  /** From here on, the names and stages in the status come from these. */
  void follow(Blueprint blueprint, Ledger ledger) {
    work = new Work(blueprint, ledger);
  }

  void available(boolean whether) {
    available = whether;
  }

  /** Another cluster owns the state. */
  void standingBy() {
    standby = true;
  }

  /** A drift check or a retry plans in silence: it may find nothing new to say. */
  @Override
  public void planning(String stage) {
    var newSpec = !object.getMetadata().getGeneration().equals(written.observedGeneration());
    var unblocked =
        written.condition(Status.READY).filter(it -> BLOCKED.contains(it.reason())).isPresent();
    if (newSpec || unblocked) {
      write(Progress.Waiting.forEvent(Reason.Planning, "Planning stage " + stage));
    }
  }

  @Override
  public void drifted(String stage, Change change) {
    var found = change.actions().stream().map(Report::drift).collect(joining("; "));
    services
        .events()
        .warning(object, "Drifted", "Changed outside Chandler, and being put back: " + found);
  }

  private static String drift(Action action) {
    return action.resource()
        + (action.verb() == Action.Verb.UPDATE
            ? " " + action.differences()
            : " (" + action.verb().word() + ")");
  }

  @Override
  public void applying(String stage, Change change) {
    announce(
        Progress.Waiting.forEvent(
            Reason.Applying, "Applying stage " + stage + ": " + change.summary()));
  }

  void finish(Progress progress) {
    if (object.awaitsReconcile()) {
      handledReconcile = object.annotation(Annotations.RECONCILE);
    }
    if (progress instanceof Progress.Done) {
      available = true;
    } else if (work != null && work.ledger().entry().proven() == null) {
      available = false;
    }
    announce(progress);
  }

  private void announce(Progress progress) {
    var before = headline(written);
    write(progress);
    if (headline(written).equals(before)) {
      return;
    }
    var ready = written.condition(Status.READY).orElseThrow();
    if (progress instanceof Progress.Stalled || ready.reason().equals(Reason.Retrying.name())) {
      services.events().warning(object, ready.reason(), ready.message());
    } else {
      services.events().normal(object, ready.reason(), ready.message());
    }
  }

  private static Optional<String> headline(Status status) {
    return status.condition(Status.READY).map(it -> it.reason() + it.message());
  }

  private void write(Progress progress) {
    var status = status(progress);
    if (status.equals(written)) {
      return;
    }
    // The test keeps this status off a new object of the same name.
    var patch =
        List.of(
            Map.of("op", "test", "path", "/metadata/uid", "value", object.getMetadata().getUid()),
            Map.of("op", "add", "path", "/status", "value", status));
    services
        .client()
        .resource(object)
        .subresource("status")
        .patch(PatchContext.of(PatchType.JSON), Json.write(patch));
    written = status;
  }

  private Status status(Progress progress) {
    long generation = object.getMetadata().getGeneration();
    var facts =
        progress instanceof Progress.Done done
            ? done.outputs()
            : work != null ? work.blueprint().known() : Outputs.NONE;
    var key = ObjectKey.of(object);
    var held = progress instanceof Progress.Stalled stalled ? stalled.held() : null;
    return new Status(
        generation,
        new Conditions(written, generation, services.clock().instant())
            .of(progress, available, standby),
        facts.text("name").orElse(written.name()),
        facts.text("region").orElse(written.region()),
        facts.text("accountId").orElse(written.accountId()),
        available && object instanceof CloudObject<?>
            ? new Status.SecretName(Api.filesSecret(key.kind(), key.name()))
            : null,
        work == null ? written.stages() : stages(work),
        held == null ? null : new Status.HeldPlan(held.id(), held.summary()),
        handledReconcile);
  }

  private static List<Status.StageStatus> stages(Work work) {
    return work.blueprint().stages().stream()
        .map(
            stage ->
                new Status.StageStatus(stage.name(), work.ledger().entry().isProven(stage.name())))
        .toList();
  }
}
