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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          database/pg        | override-env | hots     | chandler.dev/override-env: job/web: Database pg has no key "hots" for X, so the pods would wait; did you mean "host"?
          database/pg        | env          | HOST     | chandler.dev/env: job/web: Database pg has no key "HOST"
          database/pg        | env          | primary  | expected one of: ca.crt, database,
          database/pg        | env          | dsn      |
          database/elsewhere | env          | pasword  | did you mean "password"?
          database/elsewhere | env          | primary  |
          bucket/of-preset   | env          | link     |
          bucket/of-preset   | env          | lnik     | did you mean "link"?
          bucket/of-absent   | env          | primary  |
          bucket/shop/shared | env          | primary  | expected one of: aws_region,
          configmap/env      | env          | DB_HOTS  | did you mean "DB_HOST"?
          configmap/env      | env          | DB_POOL  |
          secret/elsewhere   | env          | anything |
          secret/blank       | env          | anything |
          identity/default   | env          | role_arn | did you mean "role-arn"?
          identity/default   | env          | rds.a.host |
          resource/key       | env          | arm      | did you mean "arn"?
          resource/key       | env          | arn      |
          resource/own       | env          | primary  | expected one of: aws_region, id, provider, type
          resource/elsewhere | env          | anything |
          """)
  void warnsOfAKeyThatTheBindingWillNotHave(
      String use, String annotation, String key, String expected) throws IOException {
    var object = "{apiVersion: chandler.dev/v1, kind: %s, metadata: {name: %s}, spec: {%s}}";
    var onPod = "chandler.dev/uses: a=%s, chandler.dev/%s: X=a.%s".formatted(use, annotation, key);

    var found =
        warnings(
            SETTINGS,
            DATABASE,
            "{apiVersion: v1, kind: Secret, metadata: {name: blank}}",
            object.formatted("Preset", "bucket.p", "defaults: {secret: {template: {link: a}}}"),
            object.formatted("Bucket", "of-preset", "preset: p"),
            object.formatted("Bucket", "of-absent", "preset: absent"),
            object.formatted("Identity", "default", ""),
            object.formatted(
                "Recipe",
                "r",
                "type: a, namespaces: {}, module: {files: {main.tf: ''}}, outputs: {id: id}"),
            object.formatted("Resource", "own", "recipe: r"),
            object.formatted("Resource", "key", "recipe: kms-key"),
            job("web", "", onPod, ""));

    if (expected == null) {
      assertThat(found).isEmpty();
    } else {
      assertThat(found).singleElement().asString().contains(expected);
    }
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
