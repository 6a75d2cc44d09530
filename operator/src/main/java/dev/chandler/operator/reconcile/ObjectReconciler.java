package dev.chandler.operator.reconcile;

import com.google.common.collect.Comparators;
import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Progress;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.Controller;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.config.informer.InformerConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The reconciler of every kind: it makes a {@link Pass}, and says when the next is due. */
public final class ObjectReconciler<S, R extends ChandlerObject<S>> implements Controller.Logic<R> {
  private final KindType<S, R> kind;
  private final Services services;
  private final Map<ObjectKey, Memory> memories = new ConcurrentHashMap<>();

  public ObjectReconciler(KindType<S, R> kind, Services services) {
    this.kind = kind;
    this.services = services;
  }

  @Override
  public InformerConfiguration<R>.Builder watched() {
    return InformerConfiguration.builder(kind.objectType())
        .withOnUpdateFilter((now, before) -> !intent(now).equals(intent(before)));
  }

  /** What users write. Our own writes to the status must not bring another pass. */
  private static List<Object> intent(HasMetadata object) {
    var metadata = object.getMetadata();
    return List.of(metadata.getUid(), metadata.getGeneration(), metadata.getAnnotations());
  }

  @Override
  public Optional<Duration> reconcile(R cached, Watches.Reader reader) {
    var key = ObjectKey.of(cached);
    // The cache may not hold our own last status yet, and we would write it again.
    var object = services.client().resource(cached).get();
    if (object == null || object.isMarkedForDeletion()) {
      forget(key);
      return Optional.empty();
    }
    var memory = memories.computeIfAbsent(key, _ -> new Memory(services.clock()));
    memory.observe(object);
    var started = services.clock().instant();
    var progress = new Pass<>(kind, object, reader, memory, services).run();
    var next = services.drift().nextCheck(key, started);
    if (progress instanceof Progress.Waiting waiting && waiting.retryAt() != null) {
      next = waiting.retryAt();
    }
    return Optional.of(
        Comparators.max(Duration.between(services.clock().instant(), next), Duration.ZERO)
            .plusMillis(1));
  }

  @Override
  public void forget(ObjectKey key) {
    memories.remove(key);
    services.publisher().forget(key);
  }
}
