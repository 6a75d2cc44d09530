package dev.chandler.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.PlanRequest.Result;
import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.core.Json;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestSet;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plan says of the files without the operator. */
class FileChangesTest {
  private static final String PRESET =
      "{apiVersion: chandler.dev/v1, kind: Preset, metadata: {name: bucket.small}}";
  private static final HasMetadata LIVE =
      Json.read(
          """
          {"metadata": {
            "labels": {"kubernetes.io/metadata.name": "shop", "team": "a", "mesh": "on"},
            "managedFields": [{"manager": "kubectl-client-side-apply", "operation": "Update", "fieldsV1":
              {"f:metadata": {"f:labels": {".": {}, "f:kubernetes.io/metadata.name": {}, "f:team": {}}}}}]}}
          """,
          Namespace.class);

  @TempDir Path folder;

  private static Optional<HasMetadata> forbidden(Manifest manifest) {
    throw new KubernetesClientException(manifest + " is forbidden", 403, null);
  }

  private static String shop(String labels) {
    return "{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {" + labels + "}}}";
  }

  private ManifestSet read(String text) throws IOException {
    var file = Files.writeString(folder.resolve("a.yaml"), text);
    return FileOptions.READER.read(List.of(file), false, Optional.empty());
  }

  private FileChanges changes(
      String before, String after, Function<Manifest, Optional<HasMetadata>> cluster)
      throws IOException {
    return new FileChanges(read(after).manifests(), read(before).manifests(), cluster);
  }

  private static List<String> fields(FileChanges changes) {
    return changes.results().stream()
        .flatMap(it -> it.actions().getFirst().fields().stream())
        .map(it -> it.field() + ": " + it.before() + " -> " + it.after())
        .toList();
  }

  private static List<String> marks(Result result) {
    return new PlannedObject("", result).marks();
  }

  @Test
  void labelsAreComparedWithTheLiveOnesExceptThoseOfOthers() throws IOException {
    assertThat(changes("", shop("team: a"), _ -> Optional.of(LIVE)).results()).isEmpty();
    assertThat(changes("", shop("team: b"), _ -> Optional.empty()).results()).isEmpty();

    var edited = changes("", shop("env: prod"), _ -> Optional.of(LIVE));

    assertThat(fields(edited)).containsExactly("env:  -> \"prod\"", "team: \"a\" -> ");
    assertThat(marks(edited.results().getFirst()))
        .containsExactly("takes access away", "widens access");
    assertThat(fields(changes(shop("team: a, mesh: x"), shop("team: a"), _ -> Optional.of(LIVE))))
        .containsExactly("mesh: \"on\" -> ");
  }

  @Test
  void withoutTheRightToReadItANamespaceIsComparedWithTheBase() throws IOException {
    assertThat(fields(changes(shop("team: a"), shop("team: b"), FileChangesTest::forbidden)))
        .containsExactly("team: \"a\" -> \"b\"");
    assertThat(changes("", shop("team: b"), FileChangesTest::forbidden).warnings())
        .containsExactly("you may not read namespace/shop, so its labels were not compared");
  }

  @Test
  void aRemovalIsShownUnlessTheObjectIsGoneAlready() throws IOException {
    var before = shop("") + "\n---\n" + PRESET;

    var results = changes(before, "", FileChangesTest::forbidden).results();

    assertThat(results).extracting(Result::kind).containsExactly("Namespace", "Preset");
    assertThat(marks(results.getFirst())).containsExactly("loses data", "interrupts service");
    assertThat(results).allMatch(it -> it.id().isEmpty() && !it.needsApproval());
    assertThat(changes(before, "", _ -> Optional.empty()).results()).isEmpty();
    assertThat(changes(before, before, FileChangesTest::forbidden).results()).isEmpty();
  }

  @Test
  void aPodThatWouldWaitIsAWarning() throws IOException {
    var input =
        read(
            """
            {apiVersion: chandler.dev/v1, kind: Identity, metadata: {name: web}}
            ---
            apiVersion: v1
            kind: Pod
            metadata: {name: web, annotations: {chandler.dev/uses: identity/web}}
            spec: {serviceAccountName: other, containers: [{name: app, image: app}]}
            """);

    assertThat(FileOptions.warningsOf(input, new NamespaceOption()))
        .singleElement()
        .asString()
        .contains("runs as service account other");
  }
}
