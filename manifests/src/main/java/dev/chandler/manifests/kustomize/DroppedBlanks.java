package dev.chandler.manifests.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.Api;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the blanks in one object's selectors that its build no longer shows. A selector that was
 * left blank by mistake would otherwise select more namespaces, or all.
 */
record DroppedBlanks(Document original) {
  private static final List<String> PARTS = List.of("matchLabels", "matchExpressions");

  /** Checks one field of the built object against one place that has written it. */
  List<InputError> in(JsonNode built, Written written) {
    // A chart's values are free-form, and their selectors are not Chandler's.
    if (!original.tree().path("apiVersion").asText().equals(Api.API_VERSION)
        || written.field().startsWith("spec.values.")) {
      return List.of();
    }
    return (written.document().equals(original)
            ? inOriginal(built, written)
            : inPatch(built, written))
        .toList();
  }

  /** Any patch makes kustomize drop an object's blank fields. */
  private static Stream<InputError> inOriginal(JsonNode built, Written written) {
    return written
        .value()
        .propertyStream()
        .filter(it -> it.getValue().isNull() && !built.has(it.getKey()))
        .map(it -> written.child(it.getKey()))
        .filter(it -> it.field().matches("(?s).*\\.match(Labels|Expressions)\\b.*"))
        .map(
            it ->
                it.error(
                    "is blank, and kustomize drops it, so the selector would match more namespaces; fill it in or remove it"));
  }

  /** A blank in a patch is the usual way to delete a key, so it is refused only if none is left. */
  private static Stream<InputError> inPatch(JsonNode built, Written written) {
    var parts = PARTS.stream().filter(written.value()::has).map(written::child).toList();
    if (PARTS.stream().anyMatch(built::has) || !parts.stream().allMatch(DroppedBlanks::deletes)) {
      return Stream.empty();
    }
    return parts.stream()
        .map(
            it ->
                it.error(
                    "is deleted by this patch, so the selector would match every namespace; fill it in. For all namespaces, replace the whole selector with {}"));
  }

  /** The operation {@code remove} has no value. */
  private static boolean deletes(Written part) {
    var value = part.value();
    return value.isNull() || value.isMissingNode() || value.findValue("$patch") != null;
  }
}
