package dev.chandler.operator.secrets;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.SecretOptions;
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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps each object's Secrets true to its binding.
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
  public record Source(
      HasMetadata owner, Binding binding, SecretOptions options, Function<Outputs, Grant> issuer) {
    /** The Secret of files, and its copy if there is to be one. */
    List<String> fileSecrets() {
      return Stream.of(
              Api.filesSecret(owner.getKind(), owner.getMetadata().getName()), options.name())
          .filter(Objects::nonNull)
          .filter(name -> !name.equals(variableSecret()))
          .distinct()
          .toList();
    }

    String variableSecret() {
      return Api.variablesSecret(owner.getKind(), owner.getMetadata().getName());
    }

    public List<String> secretNames() {
      return Stream.concat(fileSecrets().stream(), Stream.of(variableSecret())).toList();
    }
  }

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
      var binding = source.binding();
      var files = new HashMap<>(binding.files());
      var annotations =
          new HashMap<>(
              Maps.filterKeys(
                  source.options().annotations(), name -> !name.startsWith(Api.GROUP + "/")));
      if (binding.lease() != null) {
        var lease =
            lease(
                binding.lease(),
                source.owner().getMetadata().getNamespace(),
                source.fileSecrets().getFirst());
        files.putAll(lease.grant().files());
        annotations.putAll(lease.annotations(binding, key));
      }
      write(source.fileSecrets().getFirst(), binding.secretType(), files, annotations);
      write(source.variableSecret(), "Opaque", binding.variables(), Map.of());
      source.fileSecrets().stream()
          .skip(1)
          .forEach(copy -> write(copy, binding.secretType(), files, annotations));
    }

    private void write(
        String name, String type, Map<String, String> content, Map<String, String> annotations) {
      var owner = ObjectKey.of(source.owner());
      var secret =
          Secrets.of(owner.namespace(), name, content)
              .edit()
              .withType(type)
              .editMetadata()
              .withAnnotations(annotations)
              .withOwnerReferences(Secrets.ownedBy(source.owner()))
              .endMetadata();
      Secrets.converge(client, owner, secret.build(), source.options().adopts());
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
