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
 * A client's serialization under which no stored object fails a list or ends a watch. One that is
 * past the limits of {@link StoredJson}, or does not fit its model, arrives as the nearest that
 * does, with the reason in {@link #unreadable}. Such a copy can be patched and deleted, but not
 * written back.
 */
public final class TolerantSerialization extends KubernetesSerialization {
  private static final BigDecimal LARGEST = BigDecimal.valueOf(Integer.MAX_VALUE);

  private final ObjectMapper mapper;

  /** The modules are Jackson's, for the caller's own models. */
  public TolerantSerialization(Module... modules) {
    this(new ObjectMapper(StoredJson.withinLimits()).registerModules(modules));
  }

  private TolerantSerialization(ObjectMapper mapper) {
    super(mapper, true);
    this.mapper = mapper;
  }

  /** Why this copy is not the whole of the stored object, if it is not. */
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

  /** A watch reads a custom resource without its model, and then calls this. */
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

  /** Empty for a type that holds no stored objects. */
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

  /** Takes no more from an object than it must for its model to hold it. */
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

  /** A status is its controller's to write again, so the object counts as whole without these. */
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

  /** The first field that the model cannot hold. The exception's message would quote its value. */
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

  /** With every number brought within the range of an int. */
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
