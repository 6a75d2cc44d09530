package dev.chandler.manifests.files;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Problem;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps manifests from Flux's {@code postBuild}, which rewrites every <code>${NAME}</code> and
 * {@code $$} in an object unless the object opts out. A name that Flux does not know becomes empty
 * text. Only objects with such text opt out, so that users can still add variables to the others.
 */
public final class FluxSubstitution {
  private static final String ANNOTATION = "kustomize.toolkit.fluxcd.io/substitute";
  private static final String DISABLED = "disabled";
  private static final KubernetesSerialization SERIALIZATION = new KubernetesSerialization();

  /** Gives one note if any of Chandler's objects would be rewritten, and does not say it may be. */
  public static final ManifestRule RULE =
      new ManifestRule() {
        @Override
        public Findings checkTogether(List<Manifest> manifests, FileObjects objects) {
          var places =
              manifests.stream()
                  .filter(it -> it.kindType().isPresent() && !hasChosen(it.tree()))
                  .flatMap(FluxSubstitution::firstPlace)
                  .toList();
          return places.isEmpty()
              ? Findings.NONE
              : new Findings(List.of(), List.of(note(places)), List.of());
        }
      };

  private FluxSubstitution() {}

  /** Returns the object, with the annotation that opts out if Flux would rewrite it. */
  public static ObjectNode protect(ObjectNode object) {
    var copy = object.deepCopy();
    if (isRewritten(object.toString())) {
      copy.withObject("/metadata/annotations").put(ANNOTATION, DISABLED);
    }
    return copy;
  }

  /** Adds the annotation that opts out, if Flux would rewrite the object. */
  public static void annotate(HasMetadata object) {
    if (isRewritten(SERIALIZATION.asJson(object))) {
      object.setMetadata(
          object.getMetadata().edit().addToAnnotations(ANNOTATION, DISABLED).build());
    }
  }

  private static boolean isRewritten(String text) {
    return text.contains("${") || text.contains("$$");
  }

  /** Flux acts only on the value {@code disabled}, so any other says that rewriting is meant. */
  private static boolean hasChosen(JsonNode object) {
    return object.at("/metadata/annotations").has(ANNOTATION)
        || object.at("/metadata/labels").has(ANNOTATION);
  }

  private static Stream<String> firstPlace(Manifest manifest) {
    var document = manifest.document();
    return fields(manifest.writtenSpec(), "spec")
        .limit(1)
        .map(field -> document.placeOf(field) + ": " + field);
  }

  private static Stream<String> fields(JsonNode value, String path) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .flatMap(it -> fields(it.getValue(), Problem.child(path, it.getKey())));
    }
    if (value.isArray()) {
      return IntStream.range(0, value.size())
          .boxed()
          .flatMap(i -> fields(value.get(i), Problem.item(path, i)));
    }
    return isRewritten(value.asText()) ? Stream.of(path) : Stream.empty();
  }

  private static String note(List<String> places) {
    return "Flux's postBuild would rewrite the ${...} or $$ in "
        + String.join(", ", places)
        + ". If Flux syncs this, add the annotation "
        + ANNOTATION
        + ": disabled, or enabled if you mean Flux to fill it in";
  }
}
