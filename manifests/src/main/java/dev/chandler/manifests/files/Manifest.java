package dev.chandler.manifests.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Api;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.document.Document;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * One object to apply.
 *
 * @param kindType the object's kind, if that is one of Chandler's
 */
public record Manifest(Document document, Optional<KindType<?, ?>> kindType) {
  /** The annotation in which kubectl keeps a copy of what it applied. */
  public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

  public static Manifest of(Document document, Kinds kinds) {
    var kind = document.tree().path("kind").asText("");
    var isOurs = document.tree().path("apiVersion").asText("").equals(Api.API_VERSION);
    return new Manifest(document, kinds.named(kind).filter(it -> isOurs && it.name().equals(kind)));
  }

  public JsonNode tree() {
    return document.tree();
  }

  public String apiVersion() {
    return tree().path("apiVersion").asText("");
  }

  public String kind() {
    return tree().path("kind").asText("");
  }

  public String name() {
    return tree().path("metadata").path("name").asText("");
  }

  public Optional<String> namespace() {
    return Optional.of(tree().path("metadata").path("namespace").asText(""))
        .filter(name -> !name.isEmpty() && !isClusterScoped());
  }

  /**
   * Whether this is one of Chandler's objects that has no namespace. Kustomize does not know those
   * kinds and gives them one, which the API server ignores.
   */
  public boolean isClusterScoped() {
    return kindType.filter(it -> !it.isCloud()).isPresent();
  }

  /** The spec as it was written, which may be empty. */
  public JsonNode writtenSpec() {
    return tree().hasNonNull("spec") ? tree().get("spec") : JsonNodeFactory.instance.objectNode();
  }

  /** The spec of an object that has passed its checks. */
  public <S> S spec(KindType<S, ?> type) {
    return Json.convert(writtenSpec(), type.specType());
  }

  /**
   * The object without the fields that the API server writes, which {@code kubectl get -o yaml}
   * includes.
   */
  public ObjectNode desired() {
    ObjectNode object = tree().deepCopy();
    object.remove("status");
    var metadata = object.withObjectProperty("metadata");
    metadata.remove(
        List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "managedFields",
            "selfLink"));
    if (isClusterScoped()) {
      metadata.remove("namespace");
    }
    if (metadata.get("annotations") instanceof ObjectNode annotations) {
      annotations.remove(LAST_APPLIED);
    }
    // An empty field means "not set", but server-side apply refuses a null in a custom resource.
    if (kindType().isPresent()) {
      JsonNode values = object.at("/spec/values").deepCopy();
      dropNulls(object);
      if (values.isObject()) {
        // Keep the nulls in a chart's values: Helm needs them, and the schema allows them there.
        object.withObjectProperty("spec").set("values", values);
      }
      // Always send a spec. The API server records an apply that sets no field only the second
      // time, and that second apply then looks like a change.
      object.withObjectProperty("spec");
    }
    return object;
  }

  private static void dropNulls(JsonNode node) {
    if (node instanceof ObjectNode object) {
      object.removeNulls();
    }
    node.forEach(Manifest::dropNulls);
  }

  @Override
  public String toString() {
    return kind().toLowerCase(Locale.ROOT) + "/" + name();
  }
}
