package dev.chandler.operator.charts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.manifests.KindType;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.files.ManifestReader;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.WiringRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ChartRuleTest {
  private static final String SETTINGS =
      "{apiVersion: v1, kind: ConfigMap, metadata: {name: env}, data: {DB_HOST: placeholder, DB_POOL: '5'}}";
  private static final String DATABASE =
      "{apiVersion: chandler.dev/v1, kind: Database, metadata: {name: pg}, spec: {secret: {name: copy, template: {dsn: '{{ host }}'}}}}";
  private static final String USES = "chandler.dev/uses: db=database/pg";
  private static final String FROM_SETTINGS = "envFrom: [{configMapRef: {name: env}}]";

  @TempDir Path folder;

  @Test
  void warnsOfAKeyThatTheKindOrItsTemplateWillHave() throws IOException {
    var own = "env: [{name: DB_DSN, value: x}], " + FROM_SETTINGS;

    assertThat(warnings(SETTINGS, DATABASE, job("web", "", USES, own)))
        .satisfiesExactly(
            it ->
                assertThat(it)
                    .contains("chart.yaml:5: spec.template: job/web: container app gets DB_DSN"),
            it -> assertThat(it).contains("gets DB_HOST from ConfigMap env in its envFrom"));
  }

  @Test
  void readsSecretsAndShowsNoValue() throws IOException {
    var secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: s}, data: {DB_PASSWORD: aHVudGVyMg==}}";

    assertThat(warnings(secret, job("web", "", USES, "envFrom: [{secretRef: {name: s}}]")))
        .singleElement()
        .asString()
        .contains("DB_PASSWORD from Secret s")
        .doesNotContain("hunter2", "aHVudGVyMg");
  }

  @Test
  void saysNothingOfWhatTheFilesDoNotShow() throws IOException {
    var own =
        """
        envFrom: [{configMapRef: {name: elsewhere}}], env: [{name: DB_HOST, value: $(DB_DB_HOST)},
          {name: DB_PORT, valueFrom: {secretKeyRef: {name: pg-database, key: db.port}}},
          {name: DB_PASSWORD, valueFrom: {secretKeyRef: {name: copy, key: password}}}]
        """;

    assertThat(warnings(DATABASE, job("web", "", USES, own))).isEmpty();
  }

  @Test
  void warnsOfAPodThatTheAnnotationsMissed() throws IOException {
    var web = job("web", "", USES + ", chandler.dev/env: DB_HOST=db.host", FROM_SETTINGS);
    var other = job("other", "", "", "env: [{name: DB_HOST, value: elsewhere}]");

    assertThat(warnings(SETTINGS, web, other, job("cron", "", "", FROM_SETTINGS)))
        .singleElement()
        .asString()
        .contains("job/cron: has no chandler.dev/uses", "values of DB_HOST that", "in job/web");
    var meant = job("cron", "", "chandler.dev/keep-env: DB_HOST", FROM_SETTINGS);
    assertThat(warnings(SETTINGS, web, meant)).isEmpty();
  }

  @Test
  void warnsOfAHookThatWaitsForItsOwnRelease() throws IOException {
    var early = job("early", "helm.sh/hook: 'pre-install,pre-upgrade'", USES, "");

    assertThat(warnings(DATABASE, early, job("late", "helm.sh/hook: post-install", USES, "")))
        .singleElement()
        .asString()
        .contains("job/early: is a pre-install hook, and would wait for database/pg");
    Files.writeString(folder.resolve("before.yaml"), DATABASE);
    assertThat(warnings(early)).isEmpty();
  }

  @Test
  void warnsOfAPodOfAnotherServiceAccount() throws IOException {
    var identity =
        "{apiVersion: chandler.dev/v1, kind: Identity, metadata: {name: web}, spec: {%s}}";
    var job = job("hook", "", "chandler.dev/uses: identity/web", "");

    assertThat(warnings(identity.formatted(""), job))
        .singleElement()
        .asString()
        .contains("runs as service account default", "identity/web");
    assertThat(warnings(identity.formatted("serviceAccounts: [web, default]"), job)).isEmpty();
  }

  @Test
  void theKeysOfEveryKindAreKnownUnlessARecipeChoosesThem() {
    assertThat(AllKinds.OFFLINE.stream().filter(KindType::isCloud).map(KindType::name))
        .filteredOn(it -> !it.equals("Resource"))
        .containsExactlyInAnyOrderElementsOf(AllKinds.KEYS.keySet());
  }

  private static String job(String name, String annotations, String onPod, String settings) {
    return "{apiVersion: batch/v1, kind: Job, metadata: {name: %s, annotations: {%s}}, spec: {template: {metadata: {annotations: {%s}}, spec: {containers: [{name: app, %s}]}}}}"
        .formatted(name, annotations, onPod, settings.replace('\n', ' '));
  }

  private List<String> warnings(String... objects) throws IOException {
    Files.writeString(folder.resolve("chart.yaml"), String.join("\n---\n", objects));
    var read =
        new ManifestReader(AllKinds.OFFLINE, List.of(new WiringRule(), new ChartRule("")))
            .read(List.of(folder), false, Optional.empty());
    assertThat(read.errors()).isEmpty();
    return read.warnings().stream().map(InputError::toString).toList();
  }
}
