package dev.chandler.operator.secrets;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Binding;
import dev.chandler.core.Grant;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.operator.cluster.Events;
import dev.chandler.operator.cluster.Lookups;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Secrets;
import dev.chandler.operator.credentials.Holder;
import dev.chandler.operator.credentials.Lease;
import dev.chandler.operator.credentials.Renewals;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Keeps each object's Secrets true to its binding. */
public record Publisher(
    KubernetesClient client, LedgerKey key, Events events, Renewals renewals, InstantSource clock) {
  /** A binding, whose it is, and what issues its short-lived files. */
  public record Source(
      HasMetadata owner, Binding binding, SecretOptions options, Function<Outputs, Grant> issuer) {
    List<String> fileSecrets() {
      return options.fileSecrets(owner.getKind(), owner.getMetadata().getName());
    }

    String variableSecret() {
      return Api.variablesSecret(owner.getKind(), owner.getMetadata().getName());
    }

    Optional<String> certificateSecret() {
      return Optional.of(Api.certificatesSecret(owner.getKind(), owner.getMetadata().getName()))
          .filter(_ -> !binding.certificates().isEmpty());
    }

    public List<String> secretNames() {
      return Stream.concat(
              options.secrets(owner.getKind(), owner.getMetadata().getName()).stream(),
              certificateSecret().stream())
          .toList();
    }
  }

  /**
   * Writes what differs, and from then on renews the binding's lease.
   *
   * @throws Failure if the Secrets cannot be given working content
   */
  public void publish(Source source) {
    var terms = source.binding().lease();
    if (terms == null) {
      publishSteadyPart(source);
    } else {
      renewals.keep(ObjectKey.of(source.owner()), new Leased(this, source, terms));
    }
  }

  /** Stops renewing, and leaves the Secrets with no short-lived files. */
  public void publishSteadyPart(Source source) {
    forget(ObjectKey.of(source.owner()));
    write(source, Map.of(), Map.of());
  }

  /** Stops renewing. */
  public void forget(ObjectKey owner) {
    renewals.forget(owner);
  }

  private record Leased(Publisher publisher, Source source, Outputs terms) implements Holder {
    @Override
    public Optional<Lease> held() {
      return Lookups.direct(publisher.client())
          .secret(source.owner().getMetadata().getNamespace(), source.fileSecrets().getFirst())
          .flatMap(it -> Lease.in(it, terms, publisher.key()));
    }

    @Override
    public Grant issue() {
      return source.issuer().apply(terms);
    }

    @Override
    public void store(Lease lease) {
      publisher.write(source, lease.grant().files(), lease.annotations(terms, publisher.key()));
    }

    @Override
    public void troubled(String why) {
      publisher.events().warning(source.owner(), "RenewalFailed", why);
    }
  }

  private void write(
      Source source, Map<String, String> leasedFiles, Map<String, String> leaseAnnotations) {
    var binding = source.binding();
    var files = new HashMap<>(binding.files());
    files.putAll(leasedFiles);
    var annotations =
        new HashMap<>(
            Maps.filterKeys(
                source.options().annotations(), name -> !name.startsWith(Api.GROUP + "/")));
    annotations.putAll(leaseAnnotations);
    var own =
        List.of(
            secret(
                source, source.fileSecrets().getFirst(), binding.secretType(), files, annotations),
            secret(source, source.variableSecret(), "Opaque", binding.variables(), Map.of()));
    var copies = source.fileSecrets().stream().skip(1).toList();
    // First, as a pod may start once the other two exist.
    source
        .certificateSecret()
        .ifPresent(
            name ->
                converge(
                    source,
                    secret(source, name, "Opaque", Map.of(), Map.of())
                        .edit()
                        .withData(binding.certificates())
                        .build()));
    var former = writeOwn(source, own, copies);
    files.putAll(binding.onlyInCopies());
    copies.forEach(name -> copy(source, name, files, annotations));
    // Last, so that a new name that cannot be had does not cost the old one.
    if (!former.isEmpty()) {
      former.forEach(name -> withdraw(source, name, files));
      own.forEach(it -> converge(source, Copies.recording(copies, it)));
    }
  }

  /** Returns the copies that are no longer wanted, which stay on record until they have gone. */
  private List<String> writeOwn(Source source, List<Secret> own, List<String> copies) {
    var existing = own.stream().map(it -> Optional.ofNullable(client.resource(it).get())).toList();
    var former = Copies.former(existing.stream().flatMap(Optional::stream), source.secretNames());
    var recorded = Stream.concat(copies.stream(), former.stream()).toList();
    for (int i = 0; i < own.size(); i++) {
      writer()
          .converge(
              ObjectKey.of(source.owner()),
              existing.get(i).orElse(null),
              Copies.recording(recorded, own.get(i)),
              source.options().adopts());
    }
    return former;
  }

  private void withdraw(Source source, String name, Map<String, String> files) {
    writer()
        .withdraw(ObjectKey.of(source.owner()), name)
        .map(
            left ->
                new TreeSet<>(
                    Maps.difference(Secrets.content(left), files).entriesInCommon().keySet()))
        .filter(keys -> !keys.isEmpty())
        .ifPresent(
            keys ->
                events.warning(
                    source.owner(),
                    "SecretReleased",
                    "Secret "
                        + name
                        + " is no longer updated, and keeps the last values of "
                        + String.join(", ", keys)
                        + ". Remove them once no app reads them"));
  }

  private SecretWriter writer() {
    return new SecretWriter(client, clock);
  }

  private void copy(
      Source source, String name, Map<String, String> files, Map<String, String> annotations) {
    var keys = source.options().keys();
    if (keys.isEmpty()) {
      converge(source, secret(source, name, source.binding().secretType(), files, annotations));
      return;
    }
    // Short-lived files cannot be among the keys.
    var narrowed =
        secret(
            source,
            name,
            "Opaque",
            Maps.filterKeys(files, keys::contains),
            Maps.filterKeys(annotations, it -> !it.startsWith(Api.GROUP + "/")));
    if (source.options().adopts()) {
      writer().share(ObjectKey.of(source.owner()), narrowed);
    } else {
      converge(source, narrowed);
    }
  }

  private void converge(Source source, Secret wanted) {
    writer().converge(ObjectKey.of(source.owner()), wanted, source.options().adopts());
  }

  private static Secret secret(
      Source source,
      String name,
      String type,
      Map<String, String> content,
      Map<String, String> annotations) {
    return Secrets.of(source.owner().getMetadata().getNamespace(), name, content)
        .edit()
        .withType(type)
        .editMetadata()
        .withAnnotations(annotations)
        .withOwnerReferences(Secrets.ownedBy(source.owner()))
        .endMetadata()
        .build();
  }
}
