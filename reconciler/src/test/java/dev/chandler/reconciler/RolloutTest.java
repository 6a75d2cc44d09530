package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RolloutTest {
  private static final List<String> USERS =
      List.of("Resource/a", "Resource/b", "Resource/c", "Resource/d");

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @BeforeEach
  void provision() {
    offer("one", 1);
    USERS.forEach(it -> cluster.provision(it, "recipe: r"));
  }

  @Test
  void aRolloutStopsAtItsFirstFailureAndCanBeUndone() {
    deny("Resource/b");

    offer("two", 1);
    cluster.pass(Duration.ofHours(1));
    assertThat(cluster.summary("Recipe/r"))
        .startsWith("RolloutStopped")
        .contains("Resource shop/b");
    assertThat(revisions()).containsExactly("two", "one", "one", "one");

    offer("one", 1);
    assertThat(cluster.summary("Recipe/r")).startsWith("Proven");
    assertThat(revisions()).containsOnly("one");
  }

  @Test
  void neitherAnotherAttemptNorATypoLetsAStoppedRolloutGoOn() {
    deny("Resource/a");
    deny("Resource/b");
    offer("two", 2);

    cluster.apply("Resource/d", "recipe: r, tags: {invalid: x}");
    cluster.check("Resource/a");
    cluster.check("Resource/b");
    cluster.restart();
    cluster.provision("Resource/d", "recipe: r");
    assertThat(cluster.summary("Recipe/r")).startsWith("RolloutStopped");
    assertThat(revisions()).containsOnly("one");

    cloud.denied.clear();
    cluster.check("Resource/a");
    cluster.check("Resource/b");
    assertThat(cluster.summary("Recipe/r")).startsWith("Proven");
    assertThat(revisions()).containsOnly("two");
  }

  @Test
  void anAccountsChangeStopsAtItsFirstFailure() {
    deny("Resource/a");

    cluster.apply(
        "Account/default", MemoryCluster.ACCOUNT + ", tags: {cost: new}, rollout: {atOnce: 1}");
    cluster.settle();
    assertThat(cluster.summary("Account/default")).startsWith("RolloutStopped").contains("shop/a");
    assertThat(cloud.resources.values()).noneMatch(it -> it.settings.get("tags").contains("cost"));

    cloud.denied.clear();
    cluster.check("Resource/a");
    assertThat(cloud.resources.values()).allMatch(it -> it.settings.get("tags").contains("cost"));
  }

  private void offer(String revision, int atOnce) {
    cluster.apply(
        "Recipe/r",
        "type: " + revision + ", namespaces: {}, module: {}, rollout: {atOnce: " + atOnce + "}");
    cluster.settle();
  }

  private void deny(String user) {
    cloud.denied.add(cluster.status(user).name());
  }

  private List<String> revisions() {
    return USERS.stream().map(it -> cluster.resource(it).settings.get(Status.REVISION)).toList();
  }
}
