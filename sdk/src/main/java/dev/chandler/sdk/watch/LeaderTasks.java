package dev.chandler.sdk.watch;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sdk.Action;
import dev.chandler.sdk.Binding;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.Change;
import dev.chandler.sdk.ModuleSettings;
import dev.chandler.sdk.Operation;
import dev.chandler.sdk.Order;
import dev.chandler.sdk.Phase;
import dev.chandler.sdk.Schedule;
import dev.chandler.sdk.Store;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work that a replica does while it is the leader: watches, reconciles, finalizers and
 * schedules.
 */
public final class LeaderTasks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaderTasks.class);

  /**
   * The dependencies of the leader's tasks.
   *
   * @param schedules where the schedules' records are kept
   */
  public record Means(
      KubernetesClient client,
      Store.Backend schedules,
      MeterRegistry meters,
      InstantSource clock) {}

  private final List<Binding> bindings;
  private final ModuleSettings.Watches settings;
  private final Means means;
  private final BooleanSupplier leading;
  private final WorkQueue queue = new WorkQueue();
  private final List<Watcher> watchers = new ArrayList<>();
  private final ScheduledExecutorService ticker =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

  /**
   * Starts the tasks.
   *
   * @param leading checked before each callback, since a process that was paused may have lost its
   *     leadership
   */
  public LeaderTasks(
      CapabilityModule module,
      ModuleSettings.Watches settings,
      Means means,
      BooleanSupplier leading) {
    this.bindings = watching(module);
    this.settings = settings;
    this.means = means;
    this.leading = leading;
    bindings.stream()
        // Finalizers come first, so that an object has one before there is anything to clean up.
        .sorted(comparing(it -> !(it.action() instanceof Action.Finalize)))
        .collect(groupingBy(it -> it.rule().type()))
        .forEach(
            (type, ofType) ->
                watchers.add(
                    new Watcher(
                        means.client(),
                        new Watcher.Target(type, "", Map.of()),
                        settings.timeout(),
                        object ->
                            ofType.stream()
                                .anyMatch(
                                    it ->
                                        mismatch(settings, bindings, it, Operation.DELETE, object)
                                            .isEmpty()),
                        (phase, object) -> ofType.forEach(it -> dispatch(it, phase, object)))));
    for (var capability : module.capabilities()) {
      for (var schedule : capability.schedules()) {
        var key = capability.name() + "/" + schedule.name();
        var _ =
            ticker.scheduleWithFixedDelay(() -> tick(key, schedule), 0, 250, TimeUnit.MILLISECONDS);
      }
    }
  }

  /** The bindings that need a watch. */
  public static List<Binding> watching(CapabilityModule module) {
    return module.bindings().stream()
        .filter(
            it -> !(it.action() instanceof Action.Mutate || it.action() instanceof Action.Validate))
        .toList();
  }

  /** Whether a module has any watches or schedules, and so needs a leader. */
  public static boolean existIn(CapabilityModule module) {
    return !watching(module).isEmpty()
        || module.capabilities().stream().anyMatch(it -> !it.schedules().isEmpty());
  }

  /**
   * Returns why a binding does not match a stored object, or empty if it does.
   *
   * @param all the module's bindings
   */
  public static Optional<String> mismatch(
      ModuleSettings.Watches settings,
      List<Binding> all,
      Binding binding,
      Operation operation,
      JsonNode object) {
    var namespace = Change.namespaceOf(object);
    return settings
        .exemptions()
        .reason(operation, namespace, object)
        .or(() -> binding.rule().mismatch(operation, namespace, object))
        .or(
            () ->
                Optional.of("it is being deleted, and is left to finalize")
                    .filter(
                        _ ->
                            operation != Operation.DELETE
                                && isLeftToFinalize(all, binding, object)));
  }

  /**
   * Whether to skip a reconcile because the object is being finalized. A reconcile would recreate
   * what the capability's finalizer cleans up.
   */
  private static boolean isLeftToFinalize(List<Binding> all, Binding binding, JsonNode object) {
    return binding.action() instanceof Action.Reconcile
        && object.path("metadata").hasNonNull("deletionTimestamp")
        && !binding.rule().wantsDeletionTimestamp()
        && siblings(all, binding)
            .filter(it -> it.action() instanceof Action.Finalize)
            .anyMatch(
                it ->
                    it.holds(object)
                        || it.rule()
                            .mismatch(Operation.CREATE, Change.namespaceOf(object), object)
                            .isEmpty());
  }

  /** Returns the bindings that have the same capability and type as this binding. */
  private static Stream<Binding> siblings(List<Binding> all, Binding binding) {
    return all.stream()
        .filter(
            it ->
                it.finalizer().equals(binding.finalizer())
                    && it.rule().type().equals(binding.rule().type()));
  }

  /** Returns why a watch may be out of date, or empty if all are healthy. */
  public Optional<String> stall() {
    return watchers.stream().flatMap(it -> it.stall().stream()).findFirst();
  }

  /** Returns how many calls are queued or waiting for a retry. */
  public int backlog() {
    return queue.size();
  }

  private void dispatch(Binding binding, Phase phase, JsonNode object) {
    var one = List.of(binding.name(), Watcher.key(object));
    switch (binding.action()) {
      case Action.Watch(var callback) when matches(binding, phase.operation(), object) ->
          queue.offer(
              // The capability's watches share a lane, or a recreated object's ADDED could overtake
              // the old object's DELETED.
              List.of(binding.finalizer(), binding.rule().type(), Watcher.key(object)),
              new Object(),
              () -> once(binding.name(), () -> callback.accept(phase, object)));
      case Action.Reconcile(var order, var callback)
          when matches(binding, phase.operation(), object) ->
          queue.offer(
              lane(order, binding, object),
              one,
              () -> attempt(binding.name(), () -> done(() -> callback.accept(phase, object))));
      // The object is being deleted, so a no-op replaces any call that is queued or keeps failing.
      case Action.Reconcile(var order, _)
          when phase == Phase.DELETED || isLeftToFinalize(bindings, binding, object) ->
          queue.offer(lane(order, binding, object), one, () -> true);
      case Action.Finalize action ->
          queue.offer(
              lane(reconcileOrder(binding), binding, object),
              one,
              () -> attempt(binding.name(), () -> finalize(binding, action, phase, object)));
      default -> {}
    }
  }

  /**
   * Adds the finalizer, or runs the clean-up and removes it. An object that has the finalizer is
   * cleaned up even if it no longer matches the filters.
   */
  private boolean finalize(Binding binding, Action.Finalize action, Phase phase, JsonNode object) {
    var finalizers = new Finalizers(means.client(), binding.rule().type(), binding.finalizer());
    if (phase == Phase.DELETED) {
      return true;
    }
    if (!object.path("metadata").hasNonNull("deletionTimestamp")) {
      if (!binding.holds(object) && matches(binding, Operation.CREATE, object)) {
        finalizers.set(object, true);
      }
      return true;
    }
    // The event may be older than our own removal of the finalizer.
    if (!binding.holds(object) || !finalizers.isOn(object)) {
      return true;
    }
    var cleaned = action.callback().test(phase, object);
    if (cleaned) {
      finalizers.set(object, false);
    }
    return cleaned;
  }

  /**
   * Returns the order of the capability's reconcile, so that the finalizer is queued in the same
   * lane.
   */
  private Order reconcileOrder(Binding finalizing) {
    return siblings(bindings, finalizing)
        .flatMap(
            it ->
                it.action() instanceof Action.Reconcile(var order, _)
                    ? Stream.of(order)
                    : Stream.empty())
        .findFirst()
        .orElse(Order.PER_OBJECT);
  }

  private void tick(String key, Schedule schedule) {
    // The run is claimed inside the schedule's lane, so that it never overlaps the previous run.
    queue.offer(
        key,
        key,
        () ->
            once(
                key,
                () -> {
                  if (new ScheduleClock(means.schedules())
                      .claim(key, schedule, means.clock().instant())) {
                    schedule.work().run();
                  }
                }));
  }

  private boolean matches(Binding binding, Operation operation, JsonNode object) {
    var mismatch = mismatch(settings, bindings, binding, operation, object);
    mismatch.ifPresent(
        why -> LOG.debug("{} does not match {}: {}", binding.name(), Watcher.key(object), why));
    return mismatch.isEmpty();
  }

  /**
   * Runs work that is not retried. Returns true once the work has been called, even if it failed.
   */
  private boolean once(String name, Runnable work) {
    if (!leading.getAsBoolean()) {
      return false;
    }
    var _ = succeeds(name, () -> done(work));
    return true;
  }

  /** Runs work that is retried. Returns true only if the work succeeded. */
  private boolean attempt(String name, BooleanSupplier work) {
    return leading.getAsBoolean() && succeeds(name, work);
  }

  private boolean succeeds(String name, BooleanSupplier work) {
    try {
      return work.getAsBoolean();
    } catch (Throwable failure) {
      means.meters().counter("chandler.watch.errors", "binding", name).increment();
      LOG.error("{} failed", name, failure);
      return false;
    }
  }

  private static boolean done(Runnable work) {
    work.run();
    return true;
  }

  private static Object lane(Order order, Binding binding, JsonNode object) {
    var type = binding.rule().type();
    return switch (order) {
      case PER_OBJECT -> List.of(order, type, Watcher.key(object));
      case PER_NAMESPACE -> List.of(order, type, Change.namespaceOf(object));
      case PER_KIND -> List.of(order, type);
      case GLOBAL -> order;
    };
  }

  @Override
  public void close() {
    ticker.shutdownNow();
    watchers.forEach(Watcher::close);
    queue.close();
  }
}
