package dev.chandler.cli.kustomize;

import static dev.chandler.cli.kustomize.UserFiles.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.cli.input.FileOptions;
import dev.chandler.cli.options.NamespaceOption;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestSet;
import dev.chandler.manifests.kustomize.Kustomize;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

/** {@code -k}, with the real kustomize. */
class KustomizeInputTest {
  @TempDir Path root;
  private UserFiles files;

  @BeforeEach
  void writeABaseAndAnOverlay() {
    files =
        new UserFiles(root)
            .with("base/kustomization.yaml", "resources: [app.yaml]")
            .with("base/app.yaml", object("Bucket", "uploads", "{}"))
            .with(
                "prod/kustomization.yaml",
                "{resources: [../base], namespace: shop, namePrefix: p-}");
  }

  @Test
  void aCommandGetsWhatKustomizeBuildsBesideThePlainFiles() {
    files.with("more.yaml", object("Queue", "work", "{}"));

    var result = files.run("render", "-k", "@prod", "-f", "@more.yaml", "--out", "@out");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(root.resolve("out").toFile().list())
        .containsExactlyInAnyOrder("shop.bucket.p-uploads", "default.queue.work");
  }

  @Test
  void anErrorIsPlacedInTheFileThatHasTheValue() {
    files
        .with(
            "base/app.yaml",
            object("Bucket", "uploads", "\n  versionning: true\n  tags: {a: b}\n  cors: []"),
            object("Queue", "work", "\n  retentionSeconds: 0400"))
        .with("prod/tags.yaml", object("Bucket", "uploads", "\n  tags:\n    b: [c]"))
        .with(
            "part/kustomization.yaml",
            "kind: Component\npatches: [{path: ops.yaml, target: {kind: Queue}}]")
        .with(
            "part/ops.yaml",
            "- {op: add, path: /spec/fifo, value: true}\n",
            "- {op: add, path: /spec/fifa, value: true}")
        .with(
            "prod/kustomization.yaml",
            """
            resources: [../base]
            components: [../part]
            nameSuffix: -p
            patches:
              - path: tags.yaml
              - target: {kind: Bucket, name: up.*}
                patch: |-
                  - {op: add, path: /spec/cors/-, value: {origins: ["*"], methods: [GET]}}
                  - {op: add, path: /spec/cors/0/origin, value: x}
            """);

    var result = files.run("validate", "-k", "@prod");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .contains(
            "base/app.yaml:6: spec.versionning: unknown field",
            "base/app.yaml:14: spec.retentionSeconds: 0400 has a leading zero",
            "prod/tags.yaml:7: spec.tags.b: must be a string",
            "part/ops.yaml:2: spec.fifa: unknown field",
            "prod/kustomization.yaml:9: spec.cors[0].origin: unknown field");
  }

  @Test
  void aBlankSelectorIsRefusedAlthoughAPatchMakesKustomizeDropIt() {
    files
        .with("base/app.yaml", object("Bucket", "uploads", "\n  sharedWith:\n    matchLabels:"))
        .with("prod/patch.yaml", object("Bucket", "uploads", "{versioning: true}"))
        .with("prod/kustomization.yaml", "{resources: [../base], patches: [{path: patch.yaml}]}");

    assertThat(files.run("validate", "-k", "@prod").err())
        .contains("base/app.yaml:7: spec.sharedWith.matchLabels: is blank");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {sharedWith: {matchLabels: null}}",
        "spec: {sharedWith: {matchLabels: {$patch: delete}}}",
        "- {op: remove, path: /spec/sharedWith/matchLabels}",
        "- {op: remove, path: /spec/sharedWith/matchLabels}\n- {op: replace, path: /metadata/name, value: b}"
      })
  void aPatchThatEmptiesASelectorIsRefused(String patch) {
    var result = validateASharedBucketWith(patch);

    assertThat(result.status()).isOne();
    assertThat(result.err())
        .contains("prod/patch.yaml:1: spec.sharedWith.matchLabels:", "every namespace");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "spec: {sharedWith: {matchLabels: null, matchExpressions: [{key: a, operator: Exists}]}}",
        "spec: {sharedWith: {matchLabels: {team: null, a: b}}}",
        "spec: {sharedWith: null}",
        "- {op: replace, path: /spec/sharedWith, value: {}}"
      })
  void aPatchMayChangeASelectorOrReplaceItAsAWhole(String patch) {
    assertThat(validateASharedBucketWith(patch))
        .isEqualTo(new UserFiles.Result(0, "1 object is valid\n", ""));
  }

  private UserFiles.Result validateASharedBucketWith(String patch) {
    return files
        .with(
            "base/app.yaml", object("Bucket", "uploads", "{sharedWith: {matchLabels: {team: a}}}"))
        .with(
            "prod/patch.yaml",
            patch,
            patch.startsWith("-") ? "" : "\nkind: Bucket\nmetadata: {name: any}")
        .with(
            "prod/kustomization.yaml",
            "{resources: [../base], patches: [{path: patch.yaml, target: {kind: Bucket}}]}")
        .run("validate", "-k", "@prod");
  }

  @Test
  void aBuildThatFailsGivesKustomizesWordsAndThePlace() {
    files
        .with("base/kustomization.yaml", "resources:\n- app.yaml\n- absent.yaml\n- ../prod")
        .with("base/app.yaml", "kind: Bucket\nmetadata: {name: [}\n");

    var result = files.run("validate", "-k", "@prod");

    assertThat(result.status()).isEqualTo(1);
    assertThat(result.err())
        .contains(
            "prod/kustomization.yaml: kustomize cannot build it: accumulating resources",
            "base/kustomization.yaml:3: resources[1]: there is no file or folder base/absent.yaml",
            "base/app.yaml:2: ");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8, CR, 1", "UTF-16, LF, 1", "UTF-8, CRLF, 0"})
  void aFileOfWhichKustomizeWouldLeaveObjectsOutIsRefused(Charset charset, String ends, int status)
      throws IOException {
    var text = object("Bucket", "uploads", "{}") + object("Queue", "work", "{}");
    var end = ends.replace("CR", "\r").replace("LF", "\n");
    Files.writeString(root.resolve("base/app.yaml"), text.replace("\n", end), charset);

    var result = files.run("validate", "-k", "@prod");

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out() + result.err())
        .contains(
            status == 0 ? "2 objects" : "base/app.yaml: has a --- that kustomize cannot find");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          path: p.yaml | {kind: Bucket, metadata: {name: upload}} | prod/p.yaml:1: metadata.name: there is no Bucket upload to patch; did you mean "Bucket uploads"?
          path: p.yaml | {kind: Bucket, metadata: {}} | prod/p.yaml:1: metadata.name: is required
          path: p.YAML | {} | patches[0]: there is no file or folder prod/p.YAML; there is one named p.yaml
          path: p.yaml, target: {kind: Bucket} | [{op: ADD, path: /spec/versioning, value: true}] | unknown op "ADD"; did you mean "add"?
          path: p.yaml, target: {kind: Bucket} | [{op: add, path: /spec/versioning}] | prod/p.yaml:1: [0]: has no value
          """)
  void aWrongPatchIsPlacedAndExplained(String entry, String patch, String error) {
    var result =
        files
            .with("prod/p.yaml", patch)
            .with("prod/kustomization.yaml", "{resources: [../base], patches: [{" + entry + "}]}")
            .run("validate", "-k", "@prod");

    assertThat(result.status()).isOne();
    assertThat(result.err()).contains(error);
  }

  @Test
  void anObjectWithNoNameIsPlaced() {
    files.with("base/app.yaml", object("Bucket", "uploads", "{}"), object("Queue", "", "{}"));

    assertThat(files.run("validate", "-k", "@prod").err())
        .contains("base/app.yaml:9: metadata.name: is required");
  }

  @Test
  void whatIsNoKustomizationIsRefused() {
    files.with("typo/kustomisation.yaml", "resources: []");
    assertThat(files.run("validate", "-k", "@typo").err()).contains("one named kustomisation.yaml");
    files.with("plain/app.yaml", object("Bucket", "uploads", "{}"));

    assertThat(files.run("validate", "-k", "@plain").err()).contains("plain: has no kustomization");
    assertThat(files.run("validate", "-k", "@plain/app.yaml").err()).contains("is a file");
    assertThat(files.run("validate", "-k", "@absent").err()).contains("absent: no such folder");
    assertThat(files.run("validate").status()).isEqualTo(2);
  }

  @Test
  void aKustomizationIsNeverReadAsPlainFiles() throws IOException {
    Files.move(root.resolve("base/kustomization.yaml"), root.resolve("base/Kustomization"));
    files.with(
        "flux/kustomization.yaml",
        "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: a}}");

    assertThat(files.run("validate", "-f", "@base").err()).contains("use -k base");
    assertThat(files.run("validate", "-f", "@prod/kustomization.yaml").err())
        .contains("use -k prod");
    assertThat(files.run("validate", "-R", "-f", "@").err())
        .contains("2 errors", "use -k base", "use -k prod");
    assertThat(files.run("validate", "-f", "@base/app.yaml", "-f", "@flux").status()).isZero();
  }

  @Test
  void anErrorInTheEarlierInputIsAWarningButAWrongFolderIsNot() {
    files.with("broken/app.yaml", object("Bucket", "uploads", "{versioning: perhaps}"));

    var repair = files.run("validate", "-k", "@prod", "--base", "@broken", "--fail-on-warnings");

    assertThat(repair.status()).as(repair.err()).isZero();
    assertThat(repair.err()).contains("warning: ", "broken/app.yaml:5: spec.versioning");
    assertThat(files.run("plan", "-k", "@prod", "--base", "@broken", "--kubeconfig=@none").err())
        .doesNotContain("nothing was changed");
    for (var command : List.of("validate", "plan")) {
      assertThat(files.run(command, "-k", "@prod", "--base", "@typo").err()).contains("1 error");
      assertThat(files.run(command, "-k", "@prod", "--base", "@").err()).contains("1 error");
    }
  }

  @Test
  void theEarlierInputMayBeAKustomizationOrPlainFilesOrEmpty() throws IOException {
    files.with("plain/app.yaml", object("Queue", "work", "{}"));
    Files.createDirectory(root.resolve("empty"));

    assertThat(earlier("prod").valid()).extracting(Manifest::name).containsExactly("p-uploads");
    assertThat(earlier("plain").valid()).extracting(Manifest::name).containsExactly("work");
    assertThat(earlier("empty").valid()).isEmpty();
    assertThat(files.run("validate", "-k", "@prod", "--base", "@").err())
        .contains("1 error", "has no kustomization");
  }

  @Test
  void aClusterScopedObjectLosesTheNamespaceThatKustomizeGivesIt() {
    files.with("base/app.yaml", object("Account", "other", "{region: us-east-1}"));

    var account = earlier("prod").valid().getFirst();

    assertThat(account.tree().path("metadata").has("namespace")).isTrue();
    assertThat(account.desired().path("metadata").has("namespace")).isFalse();
    assertThat(files.run("validate", "-k", "@prod", "-n", "billing").status()).isZero();
  }

  @Test
  void withoutThePinnedToolsTheUsersOwnProgramIsUsed() throws IOException {
    var kubectl = Path.of(System.getProperty("chandler.tools"), "bin", "kubectl");
    var link = Files.createSymbolicLink(root.resolve("kubectl"), kubectl);

    assertThat(Kustomize.find(Optional.empty(), root + "/base:" + root))
        .isEqualTo(new Kustomize(link, "kustomize"));
    assertThatThrownBy(() -> Kustomize.find(Optional.empty(), root + "/base"))
        .hasMessageContaining("-k needs kustomize or kubectl");
  }

  private ManifestSet earlier(String folder) {
    return CommandLine.populateCommand(new FileOptions(), "-k", root + "/prod")
        .readBase(root.resolve(folder), new NamespaceOption())
        .input();
  }
}
