package dev.chandler.reconciler.memory;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ObjectApi;
import dev.chandler.reconciler.cluster.Publisher;
import dev.chandler.reconciler.cluster.Secrets;
import dev.chandler.reconciler.cluster.StoredObject;
import dev.chandler.reconciler.history.Stamps;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Stores objects as an API server does: with UIDs, generations, finalizers and a status of their
 * own. It checks no schema, and tests against a real one cover that.
 */
final class MemoryApiServer implements ObjectApi, Publisher {
  /** One object. The typed copy is never changed once it is stored. */
  private record Stored(JsonNode written, ChandlerObject<?> typed) {}

  final Map<String, Namespace> namespaces = new HashMap<>();
  final Map<ObjectKey, Map<String, String>> secrets = new HashMap<>();

  final Map<ObjectKey, CleanupRequest> cleanupRequests = new HashMap<>();

  /** The kinds whose CRDs are being deleted. */
  final Set<String> deletedCrds = new HashSet<>();

  /** Who writes. Null if the webhook is down. */
  String user;

  private final Map<ObjectKey, Stored> objects = new LinkedHashMap<>();
  private final World world;
  private final BiConsumer<ObjectKey, Boolean> watch;

  /** The watch is told of each change, and whether it was to what a user writes. */
  MemoryApiServer(World world, BiConsumer<ObjectKey, Boolean> watch) {
    this.world = world;
    this.watch = watch;
  }

  Optional<ChandlerObject<?>> get(ObjectKey key) {
    return Optional.ofNullable(objects.get(key)).map(Stored::typed);
  }

  JsonNode written(ObjectKey key) {
    return objects.get(key).written();
  }

  List<ChandlerObject<?>> all() {
    return objects.values().stream().<ChandlerObject<?>>map(Stored::typed).toList();
  }

  void apply(ObjectKey key, JsonNode spec) {
    var before = objects.get(key);
    if (before == null) {
      var metadata =
          new ObjectMetaBuilder()
              .withNamespace(Strings.emptyToNull(key.namespace()))
              .withName(key.name())
              .withUid(world.newUid())
              .withGeneration(1L)
              .withManagedFields(ownersOf(key, spec))
              .build();
      store(key, spec, admitted(null, metadata), null, true);
    } else if (!before.written().equals(spec)) {
      var metadata = before.typed().getMetadata();
      store(
          key,
          spec,
          admitted(
              metadata,
              metadata
                  .edit()
                  .withGeneration(metadata.getGeneration() + 1)
                  .withManagedFields(ownersOf(key, spec))
                  .build()),
          before.typed().getStatus(),
          true);
    }
  }

  /** Only an Account's are kept, since no other kind's are read in memory. */
  private List<ManagedFieldsEntry> ownersOf(ObjectKey key, JsonNode spec) {
    return key.kind().equals("Account")
        ? List.of(
            fieldsOf("kubectl", Map.of("f:spec", fieldSet(Lists.newArrayList(spec.fieldNames())))))
        : List.of();
  }

  /** An entry of {@code managedFields} for a write that is made now. */
  ManagedFieldsEntry fieldsOf(String manager, Map<String, Object> fields) {
    return Json.convert(
        Map.of(
            "manager",
            manager,
            "operation",
            "Update",
            "time",
            world.now().toString(),
            "fieldsV1",
            fields),
        ManagedFieldsEntry.class);
  }

  static Map<String, Object> fieldSet(Collection<String> names) {
    return names.stream().collect(Collectors.toMap(it -> "f:" + it, _ -> Map.of()));
  }

  void edit(ObjectKey key, UnaryOperator<ObjectMetaBuilder> change) {
    var before = objects.get(key);
    store(
        key,
        before.written(),
        admitted(
            before.typed().getMetadata(),
            change.apply(before.typed().getMetadata().edit()).build()),
        before.typed().getStatus(),
        true);
  }

  /** The metadata as admission leaves it. A deletion's own generation gets no stamp. */
  ObjectMeta admitted(ObjectMeta old, ObjectMeta sent) {
    var stored = sent.edit();
    if (old == null) {
      stored.withCreationTimestamp(world.now().toString());
    }
    if (user != null
        && (old == null
            || Objects.equals(old.getDeletionTimestamp(), sent.getDeletionTimestamp()))) {
      var isEdit = old != null && !old.getGeneration().equals(sent.getGeneration());
      stored.addToAnnotations(
          Annotations.ASKED_BY, Stamps.afterWrite(old, sent, isEdit, user, world.now()));
    }
    return stored.build();
  }

  void delete(ObjectKey key) {
    if (!objects.get(key).typed().isMarkedForDeletion()) {
      edit(
          key,
          it ->
              it.withDeletionTimestamp(world.now().toString())
                  .withGeneration(it.getGeneration() + 1));
    }
  }

  void setStatus(ObjectKey key, Status status) {
    var before = objects.get(key);
    store(key, before.written(), before.typed().getMetadata(), status, false);
  }

  void setSecret(ObjectKey key, Map<String, String> content) {
    if (!Objects.equals(
        content == null ? secrets.remove(key) : secrets.put(key, content), content)) {
      watch.accept(key, false);
    }
  }

  /**
   * A Secret as the operator reads it. It is marked as made for the object whose Secret has that
   * name.
   */
  Optional<Secret> secret(ObjectKey key) {
    return Optional.ofNullable(secrets.get(key))
        .map(
            content -> {
              var secret = Secrets.of(key.namespace(), key.name(), content);
              objects.keySet().stream()
                  .filter(it -> secretOf(it).equals(key))
                  .forEach(
                      it ->
                          secret
                              .getMetadata()
                              .setAnnotations(Map.of(Secrets.MADE_FOR, Secrets.mark(it))));
              return secret;
            });
  }

  static ObjectKey secretOf(ObjectKey object) {
    return ObjectKey.secret(object.namespace(), Api.filesSecret(object.kind(), object.name()));
  }

  private void store(
      ObjectKey key, JsonNode written, ObjectMeta metadata, Status status, boolean byUser) {
    var before = get(key).map(ChandlerObject::status).orElse(Status.NONE);
    if (metadata.getDeletionTimestamp() != null && metadata.getFinalizers().isEmpty()) {
      objects.remove(key);
      setSecret(secretOf(key), null);
    } else {
      objects.put(
          key,
          new Stored(
              written,
              typed(world.kinds.get(key.kind()), objects.get(key), written, metadata, status)));
    }
    watch.accept(key, byUser);
    var after = get(key).map(ChandlerObject::status).orElse(Status.NONE);
    if (!before.formerNames().equals(after.formerNames())) {
      get(key)
          .ifPresent(
              it -> new MoveIntent(it).formerNames().forEach(name -> watch.accept(name, false)));
    }
    if (!before.uses().equals(after.uses())
        || (byUser && metadata.getDeletionTimestamp() != null)
        || !Objects.equals(before.linksRevision(), after.linksRevision())) {
      Stream.concat(before.uses().stream(), after.uses().stream())
          .forEach(it -> watch.accept(usersKey(it), false));
    }
  }

  static ObjectKey usersKey(String used) {
    return new ObjectKey("uses", "", used);
  }

  private static <S> ChandlerObject<S> typed(
      KindType<S, ?> kind, Stored before, JsonNode written, ObjectMeta metadata, Status status) {
    var object = Json.convert(Map.of(), kind.objectType());
    object.setMetadata(metadata);
    object.setSpec(
        before != null && before.written().equals(written)
            ? kind.specType().cast(before.typed().getSpec())
            : Json.convert(written, kind.specType()));
    object.setStatus(status);
    return object;
  }

  @Override
  public <S> Optional<StoredObject<S>> fetch(KindType<S, ?> kind, ObjectKey key) {
    world.faults.read();
    return Optional.ofNullable(objects.get(key))
        .map(
            it ->
                new StoredObject<>(
                    kind, kind.objectType().cast(it.typed()), it.written(), Optional.empty()));
  }

  @Override
  public void writeStatus(ChandlerObject<?> object, Status status) {
    write(() -> setStatus(ObjectKey.of(object), status));
  }

  @Override
  public void setFinalizers(ChandlerObject<?> object, List<String> finalizers) {
    var key = ObjectKey.of(object);
    var latest = objects.get(key);
    write(
        () ->
            store(
                key,
                latest.written(),
                latest.typed().getMetadata().edit().withFinalizers(finalizers).build(),
                latest.typed().getStatus(),
                false));
  }

  @Override
  public void deleteUnchanged(ChandlerObject<?> object) {
    write(() -> delete(ObjectKey.of(object)));
  }

  @Override
  public Optional<CleanupRequest> cleanupRequest(ObjectKey key) {
    world.faults.read();
    return Optional.ofNullable(cleanupRequests.get(key));
  }

  /** No scripted kind has a copy of its Secret. */
  @Override
  public void handOver(ObjectKey from, HasMetadata to, String secret) {}

  @Override
  public void removeAnnotation(ChandlerObject<?> object, String name) {
    write(() -> edit(ObjectKey.of(object), it -> it.removeFromAnnotations(name)));
  }

  @Override
  public Optional<Instant> crdCreated(KindType<?, ?> kind) {
    return Optional.of(Instant.EPOCH).filter(_ -> !deletedCrds.contains(kind.name()));
  }

  @Override
  public void publish(Source source) {
    world.faults.read();
    var key = secretOf(ObjectKey.of(source.owner()));
    if (!source.binding().files().equals(secrets.get(key))) {
      write(() -> setSecret(key, source.binding().files()));
    }
  }

  @Override
  public void publishWithoutCredentials(Source source) {
    publish(source);
  }

  /** No scripted kind has credentials to renew. */
  @Override
  public void forget(ObjectKey owner) {}

  private void write(Runnable effect) {
    world.faults.write(
        () -> new KubernetesClientException("The API server did not answer"), effect);
  }
}
