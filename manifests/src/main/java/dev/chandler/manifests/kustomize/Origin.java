package dev.chandler.manifests.kustomize;

import com.google.common.collect.ImmutableList;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An object as the user wrote it, and what the kustomizations so far have made of it.
 *
 * @param names the names that it has had, of which the last is the present one
 * @param patches those that may have changed it, in order
 */
record Origin(Document written, List<String> names, String namespace, List<Document> patches) {
  static Origin of(Document written) {
    var metadata = written.tree().path("metadata");
    return new Origin(
        written,
        List.of(metadata.path("name").asText()),
        metadata.path("namespace").asText(),
        List.of());
  }

  /** An error if the document lacks what kustomize tells objects apart by. */
  static Optional<InputError> lackOfName(Document written) {
    return Stream.of("kind", "metadata.name")
        .filter(it -> written.tree().at("/" + it.replace('.', '/')).asText("").isEmpty())
        .findFirst()
        .map(it -> written.error(it, "is required"));
  }

  String kind() {
    return written.tree().path("kind").asText();
  }

  String title() {
    return kind() + " " + names.getLast();
  }

  Origin patched(List<Document> more) {
    var all = ImmutableList.<Document>builder().addAll(patches).addAll(more).build();
    return new Origin(written, names, namespace, all);
  }

  /** Applies a kustomization's {@code namePrefix}, {@code nameSuffix} and {@code namespace}. */
  Origin renamedBy(Document kustomization) {
    var settings = kustomization.tree();
    var name =
        settings.path("namePrefix").asText("")
            + names.getLast()
            + settings.path("nameSuffix").asText("");
    return new Origin(
        written,
        ImmutableList.<String>builder().addAll(names).add(name).build(),
        settings.path("namespace").asText(namespace),
        patches);
  }
}
