package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Api;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RemovalTest {
  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @Test
  void dataIsRetainedByDefaultAndTheSameManifestFindsItAgain() {
    var bucket = cluster.provision("Bucket/a", "");

    delete("Bucket/a");
    assertThat(cluster.secret("Bucket/a")).isNull();

    assertThat(cluster.provision("Bucket/a", "")).isSameAs(bucket);
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE);
  }

  @Test
  void aDeletionFinishesWhereverItIsInterrupted() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          it.provision("Database/a", "deletionPolicy: Delete");
          it.delete("Database/a");
        },
        it -> {
          assertThat(it.find("Database/a")).isEmpty();
          assertThat(it.world.cloud.resources).isEmpty();
          assertThat(it.ledgerStore.backup().keySet()).noneMatch(it.ledgerOf("Database/a"));
        });
  }

  @Test
  void deletingTheCrdDestroysNothing() {
    cluster.provision("Bucket/a", "deletionPolicy: Delete");

    cluster.deleteCrd("Bucket");
    cluster.settle();

    assertThat(cluster.find("Bucket/a")).isEmpty();
    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void aNamespaceThatIsNoLongerAdmittedDestroysNothing() {
    cluster.provision("Bucket/a", "deletionPolicy: Delete");
    cluster.admit(MemoryCluster.NAMESPACE, false);

    delete("Bucket/a");

    assertThat(cloud.resources).hasSize(1);
  }

  @Test
  void aNamespaceThatIsNoLongerAdmittedGetsNoMissingRoleBack() {
    cluster.provision("Bucket/a", "");
    cluster.provision("Identity/app", "access: [{bucket: a, level: Read}]");
    cloud.resources.remove(cluster.status("Identity/app").name());

    cluster.admit(MemoryCluster.NAMESPACE, false);
    cluster.settle();

    assertThat(cloud.resources).containsOnlyKeys(cluster.status("Bucket/a").name());
  }

  @ParameterizedTest
  @CsvSource({"'', 1", "'deletionPolicy: Delete', 0"})
  void anAdoptedRoleIsDestroyedOnlyIfItsManifestSaysSo(String policy, int left) {
    cloud.create("legacy", Map.of());
    cluster.apply("Identity/a", "name: legacy, adopt: true, " + policy);
    cluster.settle();
    cluster.approve("Identity/a");
    cluster.settle();
    assertThat(cloud.verbs()).containsExactly(Verb.ADOPT);

    delete("Identity/a");

    assertThat(cloud.resources).hasSize(left);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Bucket/a", "Identity/a", "Database/a", "Cache/a"})
  void suspendPausesChangesAndDeletionButKeepsTheSecret(String object) {
    cluster.provision(object, "");
    var secret = cluster.secret(object);
    var writes = cloud.verbs();

    cluster.apply(object, "suspend: true, tags: {a: b}, deletionPolicy: Delete");
    cluster.setSecret(Api.filesSecret(cluster.key(object).kind(), "a"), null);
    cluster.settle();
    assertThat(cluster.secret(object)).isEqualTo(secret);

    cluster.delete(object);
    cluster.pass(Duration.ofHours(1));
    assertThat(cluster.summary(object)).startsWith("Suspended");
    assertThat(cloud.verbs()).isEqualTo(writes);

    cluster.apply(object, "deletionPolicy: Delete");
    cluster.settle();
    assertThat(cloud.resources).isEmpty();
  }

  @Test
  void anAccountStaysAndServesUntilNothingUsesIt() {
    cluster.provision("Identity/a", "");
    cluster.delete("Account/default");
    cluster.settle();
    assertThat(cluster.summary("Account/default")).startsWith("InUse").contains("Identity shop/a");

    cluster.provision("Identity/a", "tags: {still: works}");
    delete("Identity/a");

    assertThat(cloud.resources).isEmpty();
    assertThat(cluster.find("Account/default")).isEmpty();
  }

  private void delete(String object) {
    cluster.delete(object);
    cluster.settle();
    assertThat(cluster.find(object)).isEmpty();
  }
}
