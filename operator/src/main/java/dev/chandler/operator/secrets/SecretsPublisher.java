package dev.chandler.operator.secrets;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.cluster.DirectLookup;
import dev.chandler.operator.cluster.KubernetesEvents;
import dev.chandler.operator.credentials.CredentialsHolder;
import dev.chandler.operator.credentials.IssuedCredentials;
import dev.chandler.operator.credentials.Renewals;
import dev.chandler.reconciler.cluster.Publisher;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Keeps each object's Secrets in sync with its binding. */
public record SecretsPublisher(
    KubernetesClient client,
    LedgerKey key,
    KubernetesEvents events,
    Renewals renewals,
    InstantSource clock)
    implements Publisher {
  @Override
  public void publish(Source source) {
    var terms = source.binding().lease();
    if (terms == null) {
      publishWithoutCredentials(source);
    } else {
      renewals.keep(ObjectKey.of(source.owner()), new Leased(this, source, terms));
    }
  }

  @Override
  public void publishWithoutCredentials(Source source) {
    forget(ObjectKey.of(source.owner()));
    write(source, Map.of(), Map.of());
  }

  @Override
  public void handOver(ObjectKey from, HasMetadata to, String secret) {
    writer().handOver(from, to, secret);
  }

  @Override
  public void forget(ObjectKey owner) {
    renewals.forget(owner);
  }

  private record Leased(SecretsPublisher publisher, Source source, Outputs terms)
      implements CredentialsHolder {
    @Override
    public Optional<IssuedCredentials> held() {
      return new DirectLookup(publisher.client())
          .secret(source.owner().getMetadata().getNamespace(), source.fileSecrets().getFirst())
          .flatMap(it -> IssuedCredentials.in(it, terms, publisher.key()));
    }

    @Override
    public TemporaryCredentials issue() {
      return source.issuer().apply(terms);
    }

    @Override
    public void store(IssuedCredentials lease) {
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
    // The certificates are written first, because a pod may start once the other two Secrets exist.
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
    // Former copies are withdrawn last, so that the old copy survives if its new name is taken.
    if (!former.isEmpty()) {
      former.forEach(name -> withdraw(source, name, files));
      own.forEach(it -> converge(source, Copies.recording(copies, it)));
    }
  }

  /**
   * Writes the object's own Secrets. Returns the copies that are no longer wanted, which stay
   * recorded until they have been withdrawn.
   */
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
    // The selected keys cannot include short-lived credentials.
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
