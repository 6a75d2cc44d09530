package dev.chandler.cli.apply;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.ChandlerObject;
import dev.chandler.core.Json;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.reconciler.cluster.ObjectLookup;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class GraphTest {
  /** What a team sees that may read only its own namespace, in which there is nothing more. */
  private static final ObjectLookup TEAM =
      new ObjectLookup() {
        @Override
        public Optional<ChandlerObject<?>> object(
            KindType<?, ?> kind, String namespace, String name) {
          assertThat(namespace).isEqualTo("shop");
          return Optional.empty();
        }

        @Override
        public Optional<ConfigMap> configMap(String namespace, String name) {
          assertThat(namespace).isEqualTo("shop");
          return Optional.empty();
        }

        @Override
        public Optional<Secret> secret(String namespace, String name) {
          assertThat(namespace).isEqualTo("shop");
          return Optional.empty();
        }
      };

  private static final String TEMPLATE =
      "template: {metadata: {annotations: {chandler.dev/uses: '%s'}}, spec: {containers: [{name: a}]}}";

  private static final List<HasMetadata> SHOP =
      List.of(
          object("Account", "default", "{}", ""),
          object(
              "Topic",
              "end",
              "{}",
              "uses: [Resource shop/key, odd], usedBy: [Queue billing/old (retained), Queue shop/work]"),
          object("Queue", "work", "{subscriptions: [{topic: shop/end}]}", "uses: [Topic shop/end]"),
          object(
              "Identity",
              "web",
              "{access: [{queue: work, level: Read}, {bucket: billing/reports, level: Write}]}",
              ""),
          read(
              "{metadata: {name: app, namespace: shop}, spec: {%s}}"
                  .formatted(TEMPLATE.formatted("queue/shop/work, bucket/billing/reports")),
              Deployment.class));

  @Test
  void aLinkIsShownAtBothEnds() {
    var rows = graph(SHOP);

    assertThat(row(rows, "end").links().lines())
        .containsExactly(
            "uses Account default",
            "uses Resource key",
            "used by Queue billing/old (retained)",
            "used by Queue work (subscribes to it)");
    assertThat(row(rows, "work").links().lines())
        .containsExactly(
            "uses Account default",
            "uses Topic end (subscribes to it)",
            "used by Deployment app",
            "used by Identity web (Read access to it)");
    assertThat(row(rows, "default").links().lines()).isEmpty();
    assertThat(Json.read(Row.json(List.of(row(rows, "end")))).at("/items/0/usedBy").toString())
        .isEqualTo("[\"Queue billing/old (retained)\",\"Queue work\"]");
  }

  @Test
  void anInvalidSpecLosesOnlyItsLinks() {
    var rows = graph(List.of(object("Identity", "web", "{access: [{level: Read}]}", "")));

    assertThat(row(rows, "web").message()).isEqualTo("Waiting for the operator");
  }

  @Test
  void aSharedObjectIsJudgedByItsCopyUnlessNoPodHasAskedForOne() {
    var cronJob =
        read(
            "{metadata: {name: job, namespace: shop}, spec: {jobTemplate: {spec: {%s}}}}"
                .formatted(TEMPLATE.formatted("bucket/billing/reports")),
            CronJob.class);

    assertThat(row(graph(SHOP), "app").message())
        .contains("Bucket billing/reports is not shared with namespace shop", "spec.sharedWith");
    assertThat(row(graph(List.of(cronJob)), "job").state()).isEqualTo(Row.State.Ready);
  }

  @Test
  void theFlowchartHasEachObjectAndLinkOnce() {
    var chart = Mermaid.of(graph(SHOP));

    assertThat(Mermaid.of(graph(SHOP).reversed())).isEqualTo(chart);
    assertThat(numbered(chart))
        .startsWith(
            """
            flowchart LR
              subgraph 0["billing"]
                1["Bucket reports"]:::unlisted
                2["Queue old"]:::unlisted
              end
              subgraph 3["shop"]
                4["Deployment app<br>Waiting"]:::unready
                5["Identity web<br>Working"]:::unready
                6["Queue work<br>Working"]:::unready
                7["Resource key"]:::unlisted
                8["Topic end<br>Working"]:::unready
              end
              2 -.->|"retained"| 8
              4 -->|"uses"| 1
              4 -->|"uses"| 6
              5 -->|"Write access to"| 1
              5 -->|"Read access to"| 6
              6 -->|"subscribes to"| 8
              8 -->|"uses"| 7
              classDef\
            """);
  }

  @Test
  void noTextCanLeaveItsLabel() {
    var resource = object("Resource", "r", "{inputsFrom: {\"a\\\"|<b>\\n\": bucket/b}}", "");

    assertThat(Mermaid.of(graph(List.of(resource))))
        .contains("|\"input a#34;#124;#60;b#62;#10; from\"|");
  }

  /** Replaces each id with the order of its first appearance. */
  private static String numbered(String chart) {
    var ids = new HashMap<String, Integer>();
    return Pattern.compile("n[0-9a-f]{10}")
        .matcher(chart)
        .replaceAll(it -> String.valueOf(ids.computeIfAbsent(it.group(), _ -> ids.size())));
  }

  private static List<Row> graph(List<HasMetadata> objects) {
    return new StatusCollector(new ListedLookup(objects, TEAM)).graph(objects);
  }

  private static Row row(List<Row> rows, String name) {
    return rows.stream().filter(it -> it.name().equals(name)).findFirst().orElseThrow();
  }

  private static HasMetadata object(String kindName, String name, String spec, String status) {
    var kind = AllKinds.OFFLINE.get(kindName);
    return read(
        "{metadata: {name: %s, %s generation: 1}, spec: %s, status: {%s}}"
            .formatted(name, kind.isCloud() ? "namespace: shop," : "", spec, status),
        kind.objectType());
  }

  private static <T> T read(String yaml, Class<T> type) {
    return Trees.bind(Trees.ofYaml(yaml), type);
  }
}
