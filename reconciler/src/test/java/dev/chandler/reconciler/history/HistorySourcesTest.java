package dev.chandler.reconciler.history;

import static dev.chandler.reconciler.history.HistoryTest.as;
import static dev.chandler.reconciler.history.HistoryTest.lines;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Whether an entry names an Account that was edited at the same moment. */
class HistorySourcesTest {
  private static final String BUCKET = "Bucket/a";
  private static final String CREATED = "Create Applied by ann: create";

  /** A resource that exists keeps its name. */
  private static final String UNRELATED = "namePrefix: other";

  private final MemoryCluster cluster = as("ann", MemoryCluster.withAccount());

  private void bobEditsTheAccount(String fields) {
    as("bob", cluster).apply("Account/default", MemoryCluster.ACCOUNT + ", " + fields);
    cluster.reconcile(cluster.key("Account/default"));
    cluster.actAs("cat");
  }

  @Test
  void notBesideAnEdit() {
    cluster.provision(BUCKET, "");
    bobEditsTheAccount(UNRELATED);
    cluster.provision(BUCKET, "tags: {a: x}");

    assertThat(lines(cluster, BUCKET)).containsExactly(CREATED, "Edit Applied by cat: update");
  }

  @Test
  void unlessItChangesTheResourceToo() {
    cluster.provision(BUCKET, "");
    bobEditsTheAccount("tags: {b: x}");
    cluster.provision(BUCKET, "tags: {a: x}");

    assertThat(lines(cluster, BUCKET))
        .containsExactly(CREATED, "Edit Applied by cat through Account default[bob]: update");
  }

  @Test
  void orChoosesAnotherPreset() {
    cluster.apply("Preset/bucket.plain", "defaults: {tags: {a: x}}");
    cluster.provision(BUCKET, "");
    bobEditsTheAccount("presets: {Bucket: {default: plain}}");
    cluster.settle();

    assertThat(lines(cluster, BUCKET))
        .containsExactly(CREATED, "Follow Applied through Account default[bob]: update");
  }

  @Test
  void notBesideAChangedPreset() {
    cluster.apply("Preset/bucket.plain", "defaults: {tags: {a: x}}");
    cluster.provision(BUCKET, "preset: plain");
    bobEditsTheAccount(UNRELATED);
    cluster.apply("Preset/bucket.plain", "defaults: {tags: {a: y}}");
    cluster.reconcile(cluster.key("Preset/bucket.plain"));
    cluster.settle();

    assertThat(lines(cluster, BUCKET))
        .containsExactly(CREATED, "Follow Applied through Preset bucket.plain[cat]: update");
  }

  @Test
  void notForARotation() {
    cluster.provision("Database/a", "");
    bobEditsTheAccount(UNRELATED);
    cluster.annotate("Database/a", Annotations.ROTATE, "1");
    cluster.pass(Duration.ofMinutes(1));

    assertThat(lines(cluster, "Database/a"))
        .containsExactly(CREATED, "Rotate Applied by cat: update");
  }

  @Test
  void notForARepairThatIsHeld() {
    cluster.provision(BUCKET, "").settings.put(ScriptedCloud.RETENTION, "9");
    cluster.pass(Duration.ofHours(1));
    bobEditsTheAccount(UNRELATED);
    cluster.settle();
    cluster.approve(BUCKET);
    cluster.settle();

    assertThat(lines(cluster, BUCKET))
        .containsExactly(CREATED, "Drift Applied approved by cat: update");
  }
}
