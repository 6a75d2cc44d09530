package dev.chandler.reconciler;

import com.google.common.base.Ascii;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.ObjectKey;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Exports the state of objects to Prometheus. Only an object that may need a person's attention
 * gets its own time series.
 */
public final class ReconcileMetrics {
  private enum State {
    READY,
    WORKING,
    WAITING,
    STALLED,
    APPROVAL,
    SUSPENDED;

    static State of(Status status, String reason) {
      if (status.is(Status.STALLED)) {
        return reason.equals(Reason.AwaitingApproval.name()) ? APPROVAL : STALLED;
      }
      return switch (reason) {
        case "Suspended" -> SUSPENDED;
        case "WaitingForDependency", "InUse", "Standby" ->
            status.is(Status.READY) ? READY : WAITING;
        default -> status.is(Status.READY) ? READY : WORKING;
      };
    }

    String word() {
      return Ascii.toLowerCase(name());
    }
  }

  /** An object's state, and the meters that it has of its own. */
  private record Standing(State state, String reason, int differences, List<Meter> meters) {}

  private final MeterRegistry meters;
  private final InstantSource clock;
  private final Map<ObjectKey, Standing> objects = new ConcurrentHashMap<>();

  public ReconcileMetrics(List<KindType<?, ?>> kinds, MeterRegistry meters, InstantSource clock) {
    this.meters = meters;
    this.clock = clock;
    for (var kind : kinds) {
      var _ = drift(kind.name());
      var _ = reconciles(kind.name());
      for (var state : State.values()) {
        Gauge.builder("chandler.objects", () -> count(kind.name(), state))
            .description("Objects, by state")
            .tags("kind", kind.name(), "state", state.word())
            .register(meters);
      }
    }
  }

  synchronized void saw(ObjectKey key, Status status) {
    var reason = status.condition(Status.READY).map(Status.Condition::reason).orElse("");
    var state = State.of(status, reason);
    var last = objects.get(key);
    int differences = status.differences().size();
    if (last != null
        && last.state() == state
        && last.reason().equals(reason)
        && last.differences() == differences) {
      return;
    }
    forget(key);
    var trouble =
        status
            .condition(Status.STALLED)
            .filter(_ -> status.is(Status.STALLED))
            .or(
                () ->
                    status
                        .condition(Status.READY)
                        .filter(_ -> reason.equals(Reason.Retrying.name())))
            .map(it -> trouble(key, state, it));
    var differing =
        Optional.of(key).filter(_ -> differences > 0).map(it -> differing(it, differences));
    objects.put(
        key,
        new Standing(
            state,
            reason,
            differences,
            Stream.concat(trouble.stream(), differing.stream()).toList()));
  }

  synchronized void forget(ObjectKey key) {
    Optional.ofNullable(objects.remove(key)).ifPresent(it -> it.meters().forEach(meters::remove));
  }

  Counter drift(String kind) {
    return Counter.builder("chandler.drift")
        .description("Changes that were made outside Chandler, and put back or reported")
        .tag("kind", kind)
        .register(meters);
  }

  private Meter differing(ObjectKey key, int count) {
    return Gauge.builder("chandler.object.differences", () -> count)
        .description("How many differences from its spec an object with drift: Report has")
        .tags("kind", key.kind(), "object_namespace", key.namespace(), "name", key.name())
        .register(meters);
  }

  Timer reconciles(String kind) {
    return Timer.builder("chandler.pass")
        .description("Reconciles of objects")
        .tag("kind", kind)
        .register(meters);
  }

  /**
   * A gauge of how long an object has been in trouble. The time is counted from the status, so a
   * new leader does not reset it. The label is {@code object_namespace} because Prometheus adds its
   * own {@code namespace} label.
   */
  private Meter trouble(ObjectKey key, State state, Status.Condition cause) {
    var since = since(cause);
    return Gauge.builder(
            "chandler.object.trouble", () -> Duration.between(since, clock.instant()).toSeconds())
        .description(
            "How long an object has been stalled, waiting for approval, or not Ready and retrying")
        .baseUnit("seconds")
        .tags("kind", key.kind(), "object_namespace", key.namespace(), "name", key.name())
        .tags("state", state.word(), "reason", cause.reason())
        .register(meters);
  }

  /**
   * When the condition last changed. An invalid time is tolerated, since a tenant may be able to
   * write the status.
   */
  private Instant since(Status.Condition condition) {
    try {
      return Instant.parse(String.valueOf(condition.lastTransitionTime()));
    } catch (DateTimeParseException e) {
      return clock.instant();
    }
  }

  private long count(String kind, State state) {
    return objects.entrySet().stream()
        .filter(it -> it.getValue().state() == state && it.getKey().kind().equals(kind))
        .count();
  }
}
