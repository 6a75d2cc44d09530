package dev.chandler.runtime.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.KubernetesResourceList;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.Optional;

/**
 * A serialization for the Kubernetes client, with which no stored object can fail a list or end a
 * watch. If an object exceeds the limits of {@link StoredJson} or does not fit its model class, the
 * caller gets the closest copy that does fit, and {@link #unreadable} gives the reason. Such a copy
 * can be patched and deleted, but not written back.
 */
public final class TolerantSerialization extends KubernetesSerialization {
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Integer.MAX_VALUE);

  private final ObjectMapper mapper;

  /** Takes the Jackson modules that the caller's own model classes need. */
  public TolerantSerialization(Module... modules) {
    this(new ObjectMapper(StoredJson.withinLimits()).registerModules(modules));
  }

  private TolerantSerialization(ObjectMapper mapper) {
    super(mapper, true);
    this.mapper = mapper;
  }

  /** Returns why this copy lacks part of the stored object, or empty if the copy is complete. */
  public static Optional<String> unreadable(HasMetadata object) {
    return Optional.ofNullable(object.getMetadata())
        .map(it -> it.getAdditionalProperties().get(StoredJson.UNREADABLE))
        .map(String::valueOf);
  }

  @Override
  public <T> T unmarshal(InputStream in, TypeReference<T> target) {
    byte[] bytes;
    try (in) {
      bytes = in.readAllBytes();
    } catch (IOException e) {
      throw KubernetesClientException.launderThrowable(e);
    }
    try {
      return super.unmarshal(new ByteArrayInputStream(bytes), target);
    } catch (RuntimeException strict) {
      var type = mapper.constructType(target);
      try {
        return mapper.convertValue(
            fitted(new String(bytes, UTF_8), type).orElseThrow(() -> strict), type);
      } catch (UncheckedIOException notJson) {
        throw strict;
      }
    }
  }

  /** A watch first reads a custom resource without its model class, and then calls this method. */
  @Override
  public <T> T convertValue(Object value, Class<T> type) {
    try {
      return super.convertValue(value, type);
    } catch (IllegalArgumentException strict) {
      if (!(value instanceof HasMetadata) || !HasMetadata.class.isAssignableFrom(type)) {
        throw strict;
      }
      ObjectNode tree = mapper.valueToTree(value);
      fit(tree, mapper.constructType(type));
      return super.convertValue(tree, type);
    }
  }

  @Override
  public <T> String asJson(T value) {
    if (value instanceof HasMetadata object && unreadable(object).isPresent()) {
      throw new KubernetesClientException(
          "%s %s was read only in part, so it cannot be written back: %s"
              .formatted(
                  object.getKind(),
                  object.getMetadata().getName(),
                  unreadable(object).orElseThrow()));
    }
    return super.asJson(value);
  }

  /**
   * Reads the JSON and fits each object in it to its model class. Returns empty if the type holds
   * no stored objects.
   */
  private Optional<ObjectNode> fitted(String json, JavaType type) {
    if (type.isTypeOrSubTypeOf(KubernetesResourceList.class)) {
      var list = StoredJson.envelope(json);
      var itemType = type.findSuperType(KubernetesResourceList.class).containedTypeOrUnknown(0);
      list.path("items").forEach(it -> fit((ObjectNode) it, itemType));
      return Optional.of(list);
    }
    if (type.hasRawClass(WatchEvent.class)) {
      var event = StoredJson.envelope(json);
      fit(event.withObjectProperty("object"), mapper.constructType(HasMetadata.class));
      return Optional.of(event);
    }
    if (type.isTypeOrSubTypeOf(HasMetadata.class)) {
      var object = StoredJson.object(json);
      fit(object, type);
      return Optional.of(object);
    }
    return Optional.empty();
  }

  /** Changes an object as little as possible so that its model class can hold it. */
  private void fit(ObjectNode object, JavaType type) {
    if (misfit(object, type).isEmpty()) {
      return;
    }
    dropUnfitStatus(object, type);
    misfit(object, type)
        .ifPresent(
            field -> {
              StoredJson.mark(
                  object, field + ": is out of range, or not a value that this release knows");
              object.properties().stream()
                  .filter(it -> !it.getKey().equals("metadata"))
                  .forEach(it -> it.setValue(clamped(it.getValue())));
            });
    if (misfit(object, type).isPresent()) {
      object.retain("apiVersion", "kind", "metadata", "status");
    }
  }

  /**
   * Removes the status fields that do not fit the model class. The object's controller will write
   * its status again, so the object still counts as complete.
   */
  private void dropUnfitStatus(ObjectNode object, JavaType type) {
    if (object.get("status") instanceof ObjectNode status) {
      var alone = object.objectNode().<ObjectNode>setAll(object).retain("apiVersion", "kind");
      status
          .properties()
          .removeIf(
              it -> {
                alone.putObject("status").set(it.getKey(), it.getValue());
                return misfit(alone, type).isPresent();
              });
    }
  }

  /**
   * Returns the path of the first field that the model class cannot hold. The exception's message
   * is not used, because it would quote the field's value.
   */
  private Optional<String> misfit(JsonNode object, JavaType type) {
    try {
      var _ = mapper.treeToValue(object, type);
      return Optional.empty();
    } catch (JsonMappingException e) {
      return Optional.of(
          e.getPath().stream()
              .map(
                  it ->
                      it.getFieldName() == null
                          ? "[" + it.getIndex() + "]"
                          : "." + it.getFieldName())
              .collect(joining())
              .replaceFirst("^\\.", ""));
    } catch (IOException | IllegalArgumentException e) {
      return Optional.of("spec");
    }
  }

  /** Returns the value with every number in it clamped to the range of an int. */
  private JsonNode clamped(JsonNode value) {
    if (value.isNumber() && value.decimalValue().abs().compareTo(LARGEST) > 0) {
      return mapper.getNodeFactory().numberNode(value.decimalValue().signum() * Integer.MAX_VALUE);
    }
    if (value.isArray()) {
      return mapper.createArrayNode().addAll(value.valueStream().map(this::clamped).toList());
    }
    value.properties().forEach(it -> it.setValue(clamped(it.getValue())));
    return value;
  }
}
