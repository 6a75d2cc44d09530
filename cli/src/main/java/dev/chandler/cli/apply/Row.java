package dev.chandler.cli.apply;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.operator.cluster.ObjectKey;
import java.util.List;
import java.util.Map;

/**
 * Where one object stands.
 *
 * @param namespace empty for an object of the cluster
 */
record Row(
    String namespace,
    String kind,
    String name,
    State state,
    String message,
    List<Status.StageStatus> stages) {
  enum State {
    Ready,
    /** Chandler is doing something for it. */
    Working,
    /** It needs something else first. */
    Waiting,
    Stalled
  }

  static Row of(ChandlerObject<?> object) {
    var key = ObjectKey.of(object);
    var status = object.status();
    var ready =
        status
            .condition(Status.READY)
            .filter(it -> it.observedGeneration() == object.getMetadata().getGeneration())
            .orElse(null);
    if (ready == null) {
      return new Row(
          key.namespace(),
          key.kind(),
          key.name(),
          State.Working,
          "Waiting for the operator",
          List.of());
    }
    if (status.is(Status.READY)) {
      var what = requireNonNullElse(status.name(), "AWS account " + status.accountId());
      return new Row(key.namespace(), key.kind(), key.name(), State.Ready, what, status.stages());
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
        ready.reason().equals(Reason.WaitingForDependency.name()) ? State.Waiting : State.Working;
    return new Row(
        key.namespace(), key.kind(), key.name(), state, ready.message(), status.stages());
  }

  static String json(List<Row> rows) {
    return Json.pretty(
            Map.of(
                "ready", rows.stream().allMatch(row -> row.state() == State.Ready), "items", rows))
        .strip();
  }

  String title() {
    return kind + " " + name;
  }
}
