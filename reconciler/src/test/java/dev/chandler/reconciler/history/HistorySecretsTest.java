package dev.chandler.reconciler.history;

import static dev.chandler.reconciler.history.HistoryTest.as;
import static dev.chandler.reconciler.history.HistoryTest.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.HistoryEntry.Field;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What is masked in a spec reaches neither a history nor the log by another way. */
class HistorySecretsTest {
  private static final String BUCKET = "Bucket/a";
  private static final String MASK = "(sensitive)";

  private final MemoryCluster cluster = as("ann", MemoryCluster.withAccount());

  @AfterEach
  void nothingHasLeaked() {
    assertThat(Json.write(List.of(cluster.historyStore.all(), cluster.audit)))
        .doesNotContain("hunter2");
  }

  private List<Field> lastPlan(String object) {
    return cluster.history(object).getLast().actions().getFirst().fields();
  }

  @Test
  void notThroughAPlanThatIsAppliedOrHeld() {
    cluster.provision(BUCKET, "tags: {api_token: hunter2-a}");
    cluster.provision(BUCKET, "tags: {api_token: hunter2-b}");
    assertThat(lastPlan(BUCKET)).containsExactly(new Field("tags", MASK, MASK));

    cluster.apply(BUCKET, "versioning: false");
    cluster.settle();
    assertThat(cluster.history(BUCKET).getLast().held().actions().getFirst().fields())
        .containsExactly(new Field("retention", "1", "0"), new Field("tags", MASK, MASK));
  }

  @Test
  void notOnceOnlyTheBasisInForceHasIt() {
    cluster.apply("Account/default", MemoryCluster.ACCOUNT + ", tags: {api_token: hunter2-a}");
    cluster.provision(BUCKET, "").settings.put("tags", "copied hunter2-a");
    cluster.apply("Account/default", MemoryCluster.ACCOUNT);
    cluster.settle();

    assertThat(lastPlan(BUCKET)).containsExactly(new Field("tags", MASK, MASK));
  }

  @Test
  void notThroughReportedDrift() {
    cluster.provision(BUCKET, "");
    cluster.apply(BUCKET, "drift: Report, tags: {api_token: hunter2-a}");
    cluster.pass(Duration.ofHours(1));

    assertThat(lines(cluster, BUCKET)).last().isEqualTo("Drift Reported");
    assertThat(cluster.history(BUCKET).getLast().differences().getFirst())
        .endsWith("tags is (sensitive), and the spec has (sensitive)");
    assertThat(cluster.status(BUCKET).differences().getFirst()).contains("hunter2-a");
  }

  @Test
  void notInAnyFormThatAModuleGivesIt() {
    cluster.apply("Recipe/r", "module: {files: {main.tf: ''}}, namespaces: {}, type: one");
    cluster.provision("Resource/a", "recipe: r").settings.put("tags", "aHVudGVyMg==");
    cluster.check("Resource/a");

    assertThat(lastPlan("Resource/a")).containsExactly(new Field("tags", MASK, MASK));
  }
}
