package dev.chandler.reconciler.memory;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Account;
import dev.chandler.api.Annotations;
import dev.chandler.core.Json;
import dev.chandler.manifests.EphemeralNamespace;
import dev.chandler.manifests.ObjectKey;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Namespaces whose {@code managedFields} say who set each label, and when. */
public final class MemoryNamespaces {
  private static final String CREATOR = "creator";

  private final World world;
  private final MemoryApiServer api;
  private final Consumer<String> changed;

  MemoryNamespaces(World world, MemoryApiServer api, Consumer<String> changed) {
    this.world = world;
    this.api = api;
    this.changed = changed;
  }

  /** Creates an admitted namespace, in which each of these further labels is "yes". */
  public void create(String name, String... labels) {
    var all = new HashMap<>(Map.of("admitted", "yes", "kubernetes.io/metadata.name", name));
    Stream.of(labels).forEach(it -> all.put(it, "yes"));
    api.namespaces.put(
        name,
        new NamespaceBuilder()
            .withNewMetadata()
            .withName(name)
            .withUid(world.newUid())
            .withCreationTimestamp(world.now().toString())
            .withLabels(all)
            .withManagedFields(owning(CREATOR, all.keySet()))
            .endMetadata()
            .build());
    changed.accept(name);
  }

  public List<Namespace> all() {
    return List.copyOf(api.namespaces.values());
  }

  public boolean exists(String name) {
    return api.namespaces.containsKey(name);
  }

  /** Sets a label to "yes" or removes it, as someone other than the creator. */
  public void label(String name, String label, boolean whether) {
    var metadata = api.namespaces.get(name).getMetadata();
    if (whether == metadata.getLabels().containsKey(label)) {
      return;
    }
    var labels = new HashMap<>(metadata.getLabels());
    labels.compute(label, (_, _) -> whether ? "yes" : null);
    var entries = new ArrayList<ManagedFieldsEntry>();
    for (var entry : metadata.getManagedFields()) {
      var tree = Json.convert(entry, ObjectNode.class);
      tree.withObject("/fieldsV1/f:metadata/f:labels").remove("f:" + label);
      entries.add(Json.convert(tree, ManagedFieldsEntry.class));
    }
    if (whether) {
      entries.add(owning("colleague", Set.of(label)));
    }
    edit(name, it -> it.withLabels(labels).withManagedFields(entries));
  }

  /** The creator changes something else, which moves the time of its entry. */
  public void reapply(String name) {
    var entries = new ArrayList<>(api.namespaces.get(name).getMetadata().getManagedFields());
    entries.set(0, entries.getFirst().edit().withTime(world.now().toString()).build());
    edit(name, it -> it.withManagedFields(entries));
  }

  /** A server-side apply of a value that is there already gains the field, and moves no time. */
  public void shareWithCreator(String name, String label) {
    var entries = new ArrayList<>(api.namespaces.get(name).getMetadata().getManagedFields());
    var tree = Json.convert(entries.getFirst(), ObjectNode.class);
    tree.withObject("/fieldsV1/f:metadata/f:labels").putObject("f:" + label);
    entries.set(0, Json.convert(tree, ManagedFieldsEntry.class));
    edit(name, it -> it.withManagedFields(entries));
  }

  public void annotate(String name, String key, String value) {
    edit(name, it -> it.addToAnnotations(key, value));
  }

  /** Does what the operator's own controller of namespaces does. */
  public void observe() {
    var accounts =
        api.all().stream().filter(Account.class::isInstance).map(Account.class::cast).toList();
    for (var namespace : List.copyOf(api.namespaces.values())) {
      var wanted = EphemeralNamespace.annotationFor(namespace.getMetadata(), accounts);
      edit(
          namespace.getMetadata().getName(),
          it ->
              wanted
                  .map(value -> it.addToAnnotations(Annotations.EPHEMERAL, value))
                  .orElseGet(() -> it.removeFromAnnotations(Annotations.EPHEMERAL)));
    }
  }

  /** Deletes all the objects of a namespace, which then goes with {@link #finishDeletions}. */
  public void delete(String name) {
    edit(name, it -> it.withDeletionTimestamp(world.now().toString()));
    objectsOf(name).forEach(api::delete);
  }

  public boolean isTerminating(String name) {
    return api.namespaces.get(name).isMarkedForDeletion();
  }

  public void finishDeletions() {
    api.namespaces.keySet().removeIf(it -> isTerminating(it) && objectsOf(it).isEmpty());
  }

  private List<ObjectKey> objectsOf(String name) {
    return api.all().stream().map(ObjectKey::of).filter(it -> it.namespace().equals(name)).toList();
  }

  private ManagedFieldsEntry owning(String manager, Set<String> labels) {
    return api.fieldsOf(
        manager, Map.of("f:metadata", Map.of("f:labels", MemoryApiServer.fieldSet(labels))));
  }

  private void edit(String name, UnaryOperator<ObjectMetaBuilder> change) {
    var before = api.namespaces.get(name);
    var after =
        before.edit().withMetadata(change.apply(before.getMetadata().edit()).build()).build();
    if (!after.equals(api.namespaces.put(name, after))) {
      changed.accept(name);
    }
  }
}
