package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.json.Edits;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An object that is being admitted, as earlier mutations left it. Edits are made to a copy, which
 * is used only if the callback returns in time. Edits during a delete request are dropped.
 */
public final class Mutation<T extends HasMetadata> extends Incoming<T> {
  private final JsonNode given;
  private final List<String> warnings = new ArrayList<>();
  private @Nullable ObjectNode copy;

  Mutation(Class<T> model, Request request, JsonNode given) {
    super(model, request);
    this.given = given;
  }

  @Override
  JsonNode tree() {
    return copy == null ? given : copy;
  }

  /**
   * Returns the object as JSON, to edit in place. The JSON has every field, including those that
   * the Java model does not know.
   */
  @Override
  public ObjectNode json() {
    if (copy == null) {
      copy = given.<ObjectNode>deepCopy();
    }
    return copy;
  }

  /**
   * Returns the object's containers, to edit in place. Edits to an ephemeral container that the pod
   * already has are dropped.
   */
  @Override
  public List<ObjectNode> containers() {
    return super.containers().stream().map(ObjectNode.class::cast).toList();
  }

  /**
   * Edits the object through its typed model. Only the fields that the edit changes are copied
   * back, so fields that the model does not know are kept. This is several times slower than
   * editing {@link #json}.
   */
  public Mutation<T> edit(Consumer<T> edit) {
    var typed = read();
    var before = Trees.of(typed);
    edit.accept(typed);
    Edits.carry(json(), before, Trees.of(typed));
    return this;
  }

  /**
   * Merges a partial object into this one. The part may be a map, a JSON tree or a model. Maps are
   * merged recursively, lists are replaced, and a null in a JSON tree removes its field.
   */
  public Mutation<T> merge(Object part) {
    Edits.merge(json(), Trees.of(part));
    return this;
  }

  /** Adds a label, or replaces its value. The labels of a pod template are not changed. */
  public Mutation<T> setLabel(String key, String value) {
    json().withObjectProperty("metadata").withObjectProperty("labels").put(key, value);
    return this;
  }

  /** Removes a label, if it is there. */
  public Mutation<T> removeLabel(String key) {
    return remove(json().path("metadata").path("labels"), key);
  }

  /** Adds an annotation, or replaces its value. */
  public Mutation<T> setAnnotation(String key, String value) {
    json().withObjectProperty("metadata").withObjectProperty("annotations").put(key, value);
    return this;
  }

  /** Removes an annotation, if it is there. */
  public Mutation<T> removeAnnotation(String key) {
    return remove(json().path("metadata").path("annotations"), key);
  }

  /** Sets one value of a Secret. Pass the raw bytes: this method encodes them in Base64. */
  public Mutation<T> setSecretData(String key, byte[] value) {
    requireSecret();
    json().withObjectProperty("data").put(key, Base64.getEncoder().encodeToString(value));
    return this;
  }

  /** Removes one value of a Secret, if it is there. */
  public Mutation<T> removeSecretData(String key) {
    requireSecret();
    return remove(json().path("data"), key);
  }

  /** Shows the sender a warning. Keep it under 120 characters. */
  public Mutation<T> warn(String warning) {
    warnings.add(warning);
    return this;
  }

  List<String> warnings() {
    return List.copyOf(warnings);
  }

  private Mutation<T> remove(JsonNode map, String key) {
    if (map instanceof ObjectNode present) {
      present.remove(key);
    }
    return this;
  }
}
