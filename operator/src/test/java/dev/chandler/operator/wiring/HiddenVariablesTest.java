package dev.chandler.operator.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Strings;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.environment.Sources;
import dev.chandler.runtime.json.Trees;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiddenVariablesTest {
  private static final Map<Source, Map<String, String>> CLUSTER =
      Map.of(
          Source.secret("pg-database"), Map.of("host", "rds", "db.password", "hunter2"),
          Source.secret("pg-database-env"), Map.of("HOST", "rds", "DB_PASSWORD", "hunter2"),
          Source.secret("me-identity-env"), Map.of("AWS_REGION", "eu-west-1"),
          Source.secret("copy"), Map.of("DB_HOST", "rds"),
          Source.secret("chart"), Map.of("DB_DB_PASSWORD", "changeme"),
          Source.configMap("chart"), Map.of("DB_HOST", "placeholder", "DB_POOL", "5"),
          Source.configMap("bare"), Map.of("HOST", "placeholder"),
          Source.configMap("url"), Map.of("URL", "pg://$(DB_HOST)", "SCRIPT", "$(date)"),
          Source.configMap("conf"), Map.of("log.level", "debug", "big", "x".repeat(1 << 17)));

  private static final Sources ADMIN = it -> Content.of(Optional.ofNullable(CLUSTER.get(it)));

  /** Kubernetes' role {@code view} may read ConfigMaps, but no Secrets. */
  private static final Sources VIEWER =
      it -> it.isConfigMap() ? ADMIN.read(it) : Content.None.UNREADABLE;

  @Test
  void namesTheContainerTheVariableItsSourceAndWhatToDo() {
    assertThat(messages("", "envFrom: [{configMapRef: {name: chart}}]", ADMIN))
        .containsExactly(
            "container init gets DB_HOST from ConfigMap chart in its envFrom, not from Database pg. Add DB_HOST=db.host to chandler.dev/env, or list it in chandler.dev/keep-env if that is meant");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                               | envFrom: [{configMapRef: {name: bare}, prefix: DB_}]        | DB_HOST from ConfigMap bare in its envFrom (prefix DB_)
                               | envFrom: [{secretRef: {name: chart}}]                       | Add DB_DB_PASSWORD=db.db.password to chandler.dev/env
                               | env: [{name: DB_HOST, value: placeholder}]                  | Add DB_HOST=db.host to chandler.dev/override-env
                               | env: [{name: DB_HOST}]                                      | DB_HOST from its own env, not
                               | env: [{name: DB_HOST, value: $(DB_DB_PASSWORD)}]            | DB_HOST from its own env, not
                               | env: [{name: DB_HOST, valueFrom: {fieldRef: {fieldPath: status.hostIP}}}] | DB_HOST from its own env, not
                               | env: [{name: DB_HOST, valueFrom: {secretKeyRef: {name: chart, key: DB_DB_PASSWORD}}}] | (key DB_DB_PASSWORD of Secret chart)
          env: PGHOST=db.host  | env: [{name: PGHOST, value: placeholder}]                   | Move its entry from chandler.dev/env to chandler.dev/override-env
                               | env: [{name: CONF_LOG_LEVEL, value: info}]                  | not from ConfigMap conf. Add CONF_LOG_LEVEL=conf.log.level
                               | env: [{name: AWS_REGION, value: ""}]                        | not from Identity me. Remove that setting
                               | env: [{name: AWS_ACCESS_KEY_ID, value: changeme}]           | which AWS SDKs prefer to Identity me
                               | envFrom: [{configMapRef: {name: url}}]                      | URL from ConfigMap url in its envFrom, where Kubernetes does not expand its $(DB_HOST)
          """)
  void findsEachWayToHideAVariable(String annotation, String settings, String message) {
    assertThat(messages(annotation, settings, ADMIN))
        .singleElement()
        .asString()
        .contains(message)
        .doesNotContain("hunter2", "changeme", "placeholder");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                                        | env: [{name: DB_HOST, value: rds}, {name: DB_POOL, value: "5"}]
                                        | env: [{name: DB_HOST, value: $(DB_HOST)}]
                                        | env: [{name: DB_HOST, valueFrom: {secretKeyRef: {name: pg-database, key: host}}}]
                                        | env: [{name: DB_HOST, valueFrom: {secretKeyRef: {name: absent, key: k, optional: true}}}]
                                        | envFrom: [{configMapRef: {name: chart}}, {secretRef: {name: copy}}]
                                        | envFrom: [{configMapRef: {name: chart}, prefix: X_}]
                                        | env: [{name: AWS_ACCESS_KEY_ID, value: ""}, {name: CONF_BIG, value: small}]
          env: DB_HOST=db.host          | envFrom: [{configMapRef: {name: chart}}]
          override-env: DB_HOST=db.host | env: [{name: DB_HOST, value: placeholder}]
          keep-env: DB_HOST             | env: [{name: DB_HOST, value: localhost}]
          containers: app               | env: [{name: DB_HOST, value: placeholder}]
          """)
  void saysNothingWhereTheContainerGetsWhatWasMeant(String annotation, String settings) {
    assertThat(messages(annotation, settings, ADMIN)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
                               | envFrom: [{configMapRef: {name: chart}}]   | by setting DB_HOST, DB_POOL, since you may not read Secret pg-database-env
                               | envFrom: [{secretRef: {name: chart}}]      | its envFrom hides a variable that it asked for, since you may not read Secret chart
          env: PGHOST=db.host  | env: [{name: PGHOST, valueFrom: {secretKeyRef: {name: copy, key: DB_HOST}}}] | whether its PGHOST is that of Database pg, since you may not read Secret copy
          env: PGHOST=db.host  | env: [{name: PGHOST, value: placeholder}]  | gets PGHOST from its own env, not from Database pg
          env: PGHOST=db.host  | env: [{name: PGHOST, value: $(DB_HOST)}]   |
                               | env: [{name: OTHER, value: x}]             |
          """)
  void saysWhatAViewerCannotCheck(String annotation, String settings, String message) {
    var messages = messages(annotation, settings, VIEWER);

    assertThat(messages).hasSize(message == null ? 0 : 1).allMatch(it -> it.contains(message));
  }

  @Test
  void aPodThatIsWiredAlreadyHasTheSameFindings() {
    var template = Trees.ofYaml(template("", "envFrom: [{configMapRef: {name: chart}}]"));

    assertThat(HiddenVariables.in(PodWiring.preview(template, "shop").orElseThrow(), "shop", ADMIN))
        .hasSize(1)
        .isEqualTo(HiddenVariables.in(template, "shop", ADMIN));
  }

  @Test
  void aScheduledPodKeepsItsFindingsAlthoughItsPrefixesOverlap() {
    var pod =
        Trees.ofYaml(
            """
            metadata: {annotations: {chandler.dev/uses: "db=database/pg, db-ro=database/replica"}}
            spec: {nodeName: a, containers: [{name: app, env: [{name: DB_HOST, value: x}]}]}
            """);

    assertThat(HiddenVariables.in(pod, "shop", ADMIN)).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"configMapKeyRef", "secretKeyRef"})
  void findsAnUnexpandedReferenceInAContainersOnlyKey(String reference) {
    var pod =
        Trees.ofYaml(
            """
            metadata: {annotations: {chandler.dev/uses: db=database/pg}}
            spec: {containers: [{name: app, env: [{name: URL, valueFrom: {%s: {name: url, key: URL}}}]}]}
            """
                .formatted(reference));
    Sources sources = it -> ADMIN.read(it.name().equals("url") ? Source.configMap("url") : it);

    assertThat(HiddenVariables.in(pod, "shop", sources))
        .singleElement()
        .asString()
        .contains("does not expand its $(DB_HOST)");
  }

  private static List<String> messages(String annotation, String settings, Sources sources) {
    return HiddenVariables.in(Trees.ofYaml(template(annotation, settings)), "shop", sources)
        .stream()
        .map(HiddenVariables.Finding::message)
        .toList();
  }

  private static String template(String annotation, String settings) {
    return """
        metadata:
          annotations:
            chandler.dev/uses: db=database/pg, identity/me, configmap/conf
            %s
        spec: {initContainers: [{name: init, %s}], containers: [{name: app}]}
        """
        .formatted(Strings.isNullOrEmpty(annotation) ? "" : "chandler.dev/" + annotation, settings);
  }
}
