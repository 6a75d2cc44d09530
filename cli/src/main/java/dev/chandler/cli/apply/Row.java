package dev.chandler.cli.apply;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.chandler.api.Addon;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.manifests.ObjectKey;
import java.util.List;
import java.util.Map;

/**
 * One object's state, as the CLI shows it.
 *
 * @param namespace empty for a cluster-scoped object
 * @param notes what the status of a Ready object adds, such as what could not be checked
 * @param warnings where a workload's containers may not get what it asked for
 */
record Row(
    String namespace,
    String kind,
    String name,
    State state,
    String message,
    List<Status.StageStatus> stages,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> differences,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) String notes,
    @JsonUnwrapped Links links) {
  Row(
      String namespace,
      String kind,
      String name,
      State state,
      String message,
      List<Status.StageStatus> stages) {
    this(namespace, kind, name, state, message, stages, List.of(), List.of(), "", Links.NONE);
  }

  ObjectKey key() {
    return new ObjectKey(kind, namespace, name);
  }

  Row with(Links found) {
    return new Row(
        namespace, kind, name, state, message, stages, differences, warnings, notes, found);
  }

  Row withWarnings(List<String> found) {
    return new Row(namespace, kind, name, state, message, stages, differences, found, notes, links);
  }

  enum State {
    Ready,
    /** Chandler is working on the object. */
    Working,
    /** The object is waiting for something else, such as a dependency. */
    Waiting,
    Paused,
    Stalled
  }

  /** An object that only reports has no stages to do, and may have differences. */
  static Row of(ChandlerObject<?> object) {
    var row = ofStatus(object).noting(object.status());
    return ReportableSpec.reports(object.getSpec())
        ? new Row(
            row.namespace,
            row.kind,
            row.name,
            row.state,
            row.message + (row.state == State.Ready ? " (drift: Report)" : ""),
            List.of(),
            object.status().differences(),
            row.warnings,
            "",
            row.links)
        : row;
  }

  /** The row itself says that an object is throwaway, so its notes leave that sentence out. */
  private Row noting(Status status) {
    var throwaway = status.throwaway();
    var said = state == State.Ready ? status.notes() : "";
    return new Row(
        namespace,
        kind,
        name,
        state,
        throwaway == null ? message : message + " (" + throwaway.describe() + ")",
        stages,
        differences,
        warnings,
        said.replaceFirst("([.] )?" + Status.Throwaway.NOTE, "").replaceFirst("^[.] ", ""),
        links);
  }

  private static Row ofStatus(ChandlerObject<?> object) {
    var key = ObjectKey.of(object);
    var status = object.status();
    var ready =
        status
            .condition(Status.READY)
            .filter(it -> it.observedGeneration() == object.getMetadata().getGeneration())
            .orElse(null);
    if (ready == null || (object.awaitsReconcile() && !status.is(Status.RECONCILING))) {
      return new Row(
          key.namespace(),
          key.kind(),
          key.name(),
          State.Working,
          object instanceof Addon && status.conditions().isEmpty()
              ? "Waiting for the add-on operator, which runs only where Chandler has --addons"
              : "Waiting for the operator",
          List.of());
    }
    if (status.is(Status.READY)) {
      var what =
          requireNonNullElse(
              status.name(),
              status
                  .field(Status.REVISION)
                  .map(it -> "revision " + it)
                  .orElse(
                      status.accountId() == null ? "valid" : "AWS account " + status.accountId()));
      what += status.field("host").map(it -> " (" + it + ")").orElse("");
      if (object instanceof Addon) {
        what += " (" + status.field("release").orElse("not enabled") + ")";
      }
      if (ready.reason().equals(Reason.PendingMaintenance.name())) {
        what += " (" + ready.message() + ")";
      }
      return new Row(
          key.namespace(),
          key.kind(),
          key.name(),
          State.Ready,
          what
              + (ready.reason().equals(Reason.Standby.name())
                  ? " (standby: another cluster owns the state)"
                  : ""),
          status.stages());
    }
    if (status.is(Status.STALLED)) {
      return new Row(
          key.namespace(),
          key.kind(),
          key.name(),
          State.Stalled,
          ready.reason() + ": " + ready.message(),
          status.stages());
    }
    var state =
        switch (ready.reason()) {
          case "Suspended" -> State.Paused;
          case "WaitingForDependency", "InUse", "Standby" -> State.Waiting;
          default -> State.Working;
        };
    return new Row(
        key.namespace(), key.kind(), key.name(), state, ready.message(), status.stages());
  }

  static String json(List<Row> rows) {
    return Json.pretty(
            Map.of(
                "ready", rows.stream().allMatch(row -> row.state() == State.Ready), "items", rows))
        .strip();
  }

  /** Whether there is nothing more to wait for. */
  boolean isSettled() {
    return state == State.Ready || state == State.Paused;
  }

  String title() {
    return kind + " " + name;
  }

  /**
   * Returns the title, with the namespace added if another of the rows is in a different namespace.
   */
  String titleAmong(List<Row> rows) {
    var isAmbiguous =
        rows.stream().anyMatch(it -> !it.namespace.isEmpty() && !it.namespace.equals(namespace));
    return isAmbiguous ? key().toString() : title();
  }
}
