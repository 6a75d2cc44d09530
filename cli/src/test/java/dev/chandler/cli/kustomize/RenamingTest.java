package dev.chandler.cli.kustomize;

import static dev.chandler.cli.kustomize.UserFiles.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The warnings of names that the real kustomize has left behind. */
class RenamingTest {
  private static final Path EXAMPLE =
      Path.of(System.getProperty("chandler.checkout"), "examples/kustomize");
  private static final String USES = "spec.template.metadata.annotations.chandler.dev/uses: ";

  @TempDir Path root;
  private UserFiles files;

  @BeforeEach
  void writeAKustomizationThatRenames() {
    files = new UserFiles(root);
    files
        .with("config.yaml", files.run("kustomize-config").out())
        .with(
            "kustomization.yaml",
            """
            resources: [app.yaml]
            configurations: [config.yaml]
            namespace: shop
            namePrefix: a-
            nameSuffix: -z
            secretGenerator: [{name: login, literals: [password=x]}]
            """);
  }

  @Test
  void theExampleHasThePresentConfigurationAndNoWarning() throws IOException {
    assertThat(Files.readString(EXAMPLE.resolve("base/kustomize-config.yaml")))
        .as("run: ./chandler kustomize-config > examples/kustomize/base/kustomize-config.yaml")
        .isEqualTo(files.run("kustomize-config").out());
    assertThat(files.run("validate", "-k", EXAMPLE + "/blue", "--fail-on-warnings"))
        .isEqualTo(new UserFiles.Result(0, "5 objects are valid\n", ""));
  }

  @Test
  void aBindingIsGivenItsNewNameUnderItsOldAlias() {
    assertThat(
            warnings(
                object("Bucket", "uploads", "{}"),
                object("Queue", "work", "{}"),
                pods("bucket/uploads, jobs=queue/work, secret/login, configmap/outside", "")))
        .containsExactly(
            "app.yaml:17: "
                + USES
                + "Bucket uploads is not among the files, but a-uploads-z is; write uploads=bucket/a-uploads-z",
            "app.yaml:17: "
                + USES
                + "Queue work is not among the files, but a-work-z is; write jobs=queue/a-work-z",
            "app.yaml:17: "
                + USES
                + "Secret login is not among the files, but a-login-z-HASH is; give its generator the option disableNameSuffixHash, and write login=secret/a-login-z");
  }

  @Test
  void aNameThatIsPartOfAValueIsReported() {
    assertThat(
            warnings(
                object(
                    "Resource",
                    "key",
                    "{recipe: key, inputsFrom: {origin: queue/work}, secretInputs: {a: {name: login, key: password}}}"),
                object(
                    "Queue", "work", "{subscriptions: [{topic: shop/news}, {topic: other/news}]}"),
                object("Topic", "news", "{}"),
                object("Bucket", "uploads", "{kmsKey: resource/key}"),
                object("Cache", "carts", "{passwordSecret: login}")))
        .satisfiesExactlyInAnyOrder(
            it -> assertThat(it).contains(":5: spec.inputsFrom.origin:").endsWith("queue/a-work-z"),
            it -> assertThat(it).contains(":5: spec.secretInputs.a.name:").endsWith("a-login-z"),
            it -> assertThat(it).contains("spec.subscriptions[0].topic:").endsWith("shop/a-news-z"),
            it -> assertThat(it).contains(":20: spec.kmsKey:").endsWith("resource/a-key-z"));
  }

  @Test
  void aSecretOfChandlersIsGivenTheNameThatChandlerWillWrite() {
    var reads = "envFrom: [{secretRef: {name: uploads-bucket-env}}, {secretRef: {name: copy}}]";

    assertThat(warnings(object("Bucket", "uploads", "{secret: {name: copy}}"), pods("", reads)))
        .singleElement()
        .asString()
        .contains("containers[0].envFrom[0].secretRef.name: Secret uploads-bucket-env")
        .endsWith("write a-uploads-z-bucket-env");
  }

  @Test
  void aRenamedAccountIsMissedByTheObjectsThatNameNone() {
    assertThat(
            warnings(
                object("Account", "default", "{region: us-east-1}"), object("Topic", "t", "{}")))
        .singleElement()
        .asString()
        .contains("spec.account: Account default is not among the files, but a-default-z is; keep");
  }

  @Test
  void anIdentityLeavesAServiceAccountBehindThatIsNotAmongTheFiles() {
    var app = object("Identity", "web", "{}") + pods("web=identity/a-web-z", "");

    assertThat(validate(app)).contains("runs as service account web, so its pods would wait");
    assertThat(validate(app, "---\n{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}"))
        .isEmpty();
    assertThat(validate(app.replace("spec: {}", "spec: {serviceAccount: web}"))).isEmpty();
  }

  @Test
  void withoutTheConfigurationEveryCommandPointsToIt() {
    files
        .with("kustomization.yaml", "{resources: [app.yaml], namePrefix: a-}")
        .with(
            "app.yaml",
            object("Bucket", "uploads", "{}"),
            object("Identity", "web", "{access: [{bucket: uploads, level: Read}]}"));

    assertThat(files.run("render", "-k", "@", "--out", "@out").err())
        .contains("warning: app.yaml:10: spec.access[0].bucket:", "chandler kustomize-config");
  }

  @Test
  void aNameIsLeftBehindAlthoughTheInputHasTheOriginalToo() {
    files
        .with("base/kustomization.yaml", "resources: [app.yaml]")
        .with("base/app.yaml", object("Bucket", "uploads", "{}"), pods("bucket/uploads", ""))
        .with("blue/kustomization.yaml", "{resources: [../base], namePrefix: blue-}")
        .with("both/kustomization.yaml", "resources: [../base, ../blue]");

    assertThat(
            List.of(
                files.run("validate", "-k", "@base", "-k", "@blue"),
                files.run("validate", "-k", "@both")))
        .allSatisfy(
            it ->
                assertThat(it.err().lines())
                    .singleElement()
                    .asString()
                    .endsWith("write uploads=bucket/blue-uploads"));
  }

  @Test
  void namesThatOnlyLookRenamedAreNotBlamedOnKustomize() {
    var identity = object("Identity", "app-web", "{access: [{bucket: logs, level: Read}]}");
    files.with("kustomization.yaml", "resources: [app.yaml]");

    assertThat(
            validate(identity, object("Bucket", "app-logs", "{}"), object("Bucket", "logs", "{}")))
        .isEmpty();
    files.with("app.yaml", identity, object("Bucket", "app-logs", "{}"));
    assertThat(files.run("render", "-f", "@app.yaml", "--out", "@out").err())
        .contains("did you mean app-logs?")
        .doesNotContain("kustomiz");
  }

  @Test
  void aCopyIsNeverToldToNameItself() {
    files.with(
        "app.yaml",
        object("LogicalDatabase", "orders-test", "{server: platform/pg, cloneOf: orders}"));

    assertThat(files.run("validate", "-f", "@app.yaml").err().lines())
        .singleElement()
        .asString()
        .endsWith("orders is not among the files, so it must be in the cluster");
  }

  @Test
  void aHiddenVariableIsAWarningToo() {
    files.with(
        "app.yaml",
        object("Database", "pg", "{}"),
        pods("db=database/pg", "env: [{name: DB_HOST, value: placeholder}]"));

    var result = files.run("validate", "-f", "@app.yaml", "-o", "json", "--fail-on-warnings");

    assertThat(result.status()).isOne();
    assertThat(Json.read(result.out()).path("warnings").findValuesAsText("message"))
        .singleElement()
        .asString()
        .contains("deployment/web: container app gets DB_HOST from its own env");
  }

  @Test
  void onlyValidateWarnsOfAnObjectThatIsSimplyAbsent() {
    files.with(
        "app.yaml", object("Bucket", "uploads", "{}"), pods("bucket/upload, cache/carts", ""));

    var result = files.run("validate", "-f", "@app.yaml", "-o", "json");

    assertThat(result.status()).isZero();
    assertThat(Json.read(result.out()).path("warnings").findValuesAsText("message"))
        .containsExactly(
            "Bucket upload is not among the files; did you mean upload=bucket/uploads?",
            "Cache carts is not among the files, so it must be in the cluster");
    assertThat(files.run("validate", "-f", "@app.yaml", "--fail-on-warnings").status()).isOne();
    assertThat(files.run("render", "-f", "@app.yaml", "--out", "@out").err())
        .doesNotContain("warning");
  }

  private static String pods(String uses, String container) {
    return """
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            metadata: {annotations: {chandler.dev/uses: "%s"}}
            spec: {serviceAccountName: web, containers: [{name: app, image: app, %s}]}
        """
        .formatted(uses, container);
  }

  /** What {@code validate} prints on standard error. */
  private String validate(String... objects) {
    var result = files.with("app.yaml", objects).run("validate", "-k", "@");
    assertThat(result.status()).as(result.err()).isZero();
    return result.err();
  }

  private List<String> warnings(String... objects) {
    return validate(objects)
        .lines()
        .filter(it -> it.startsWith("warning: "))
        .map(it -> it.substring("warning: ".length()).replaceAll("-z-\\w{10}\\b", "-z-HASH"))
        .toList();
  }
}
