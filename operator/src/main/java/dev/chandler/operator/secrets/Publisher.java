package dev.chandler.operator.secrets;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.Api;
import dev.chandler.core.Binding;
import dev.chandler.core.Failure;
import dev.chandler.core.Grant;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.Patience;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each object's two Secrets true to its binding.
 *
 * <p>Renewal runs from {@link #renewDue}, outside the line, so it never waits behind a plan.
 */
public final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  private final KubernetesClient client;
  private final LedgerKey key;
  private final Events events;
  private final InstantSource clock;
  private final Map<ObjectKey, Publication> publications = new ConcurrentHashMap<>();

  /** A binding, whose it is, and what issues its short-lived files. */
  public record Source(HasMetadata owner, Binding binding, Function<Outputs, Grant> issuer) {}

  public Publisher(KubernetesClient client, LedgerKey key, Events events, InstantSource clock) {
    this.client = client;
    this.key = key;
    this.events = events;
    this.clock = clock;
  }

  /**
   * Writes what differs, and from then on renews the binding's lease.
   *
   * @throws Failure if the Secrets cannot be given working content
   */
  public void publish(Source source) {
    publications
        .computeIfAbsent(ObjectKey.of(source.owner()), _ -> new Publication(source))
        .publish(source);
  }

  /** Stops renewing. */
  public void forget(ObjectKey owner) {
    var publication = publications.remove(owner);
    if (publication != null) {
      publication.stop();
    }
  }

  /** Hands each lease that is due to the executor, so that a slow one delays no other. */
  public void renewDue(Executor executor) {
    var now = clock.instant();
    publications.values().stream()
        .filter(each -> each.claimIfDue(now))
        .forEach(each -> executor.execute(each::renew));
  }

  private final class Publication {
    private final Patience patience = new Patience(clock);
    private final AtomicReference<Instant> due = new AtomicReference<>(Instant.MAX);
    private Source source;
    private boolean stopped;
    private String lastTrouble = "";

    Publication(Source source) {
      this.source = source;
    }

    boolean claimIfDue(Instant now) {
      var at = requireNonNull(due.get());
      return !at.isAfter(now) && due.compareAndSet(at, Instant.MAX);
    }

    synchronized void stop() {
      stopped = true;
    }

    synchronized void renew() {
      try {
        if (!stopped) {
          publish(source);
        }
      } catch (RuntimeException e) {
        LOG.warn(
            "Could not renew the credentials of {}: {}",
            ObjectKey.of(source.owner()),
            e.getMessage());
        due.set(patience.backOff());
      }
    }

    synchronized void publish(Source latest) {
      source = latest;
      var owner = ObjectKey.of(source.owner());
      var binding = source.binding();
      var name = Api.filesSecret(owner.kind(), owner.name());
      var files = new HashMap<>(binding.files());
      var lease =
          Optional.ofNullable(binding.lease()).map(terms -> lease(terms, owner.namespace(), name));
      lease.ifPresent(it -> files.putAll(it.grant().files()));
      var secret = Secrets.of(owner.namespace(), name, files);
      secret.setType(binding.secretType());
      lease.ifPresent(it -> secret.getMetadata().setAnnotations(it.annotations(binding, key)));
      Secrets.converge(client, source.owner(), secret);
      Secrets.converge(
          client,
          source.owner(),
          Secrets.of(
              owner.namespace(),
              Api.variablesSecret(owner.kind(), owner.name()),
              binding.variables()));
    }

    /**
     * The lease in the Secret while it is fresh; a new one; or, failing that, one that still works.
     */
    private Lease lease(Outputs terms, String namespace, String name) {
      var now = clock.instant();
      var held =
          Lookups.direct(client)
              .secret(namespace, name)
              .flatMap(secret -> Lease.in(secret, source.binding(), key));
      try {
        var lease =
            held.filter(it -> it.renewAt().isAfter(now))
                .orElseGet(() -> Lease.of(source.issuer().apply(terms), now));
        due.set(lease.renewAt());
        patience.reset();
        lastTrouble = "";
        return lease;
      } catch (Failure failure) {
        due.set(patience.backOff());
        if (!lastTrouble.equals(failure.message())) {
          lastTrouble = failure.message();
          events.warning(source.owner(), "RenewalFailed", lastTrouble);
        }
        return held.filter(it -> it.grant().expires().isAfter(now)).orElseThrow(() -> failure);
      }
    }
  }
}
