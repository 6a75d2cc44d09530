package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RotationTest {
  private final MemoryCluster cluster = MemoryCluster.withAccount();

  @ParameterizedTest
  @CsvSource({"Database/a, ''", "Cache/a, 'rotationGrace: 1s'"})
  void aRotationMakesOneNewPasswordWhereverItIsInterrupted(String object, String spec) {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          var resource = it.provision(object, spec);
          it.world.faults.onWrite(
              () ->
                  assertThat(
                          !it.status(object).is(Status.READY)
                              || resource.passwords.contains(it.secret(object).get("password")))
                      .as("the password works whenever it is Ready")
                      .isTrue());
          it.annotate(object, Annotations.ROTATE, "1");
        },
        it -> {
          assertThat(it.summary(object)).startsWith("Proven");
          assertThat(it.status(object).password().version()).isEqualTo(2);
          assertThat(it.resource(object).passwords)
              .containsExactly(it.secret(object).get("password"));
        });
  }

  @Test
  void theOldTokenWorksUntilThePodsHaveRolledAndTheGraceHasPassed() {
    var cache = cluster.provision("Cache/a", "rotationGrace: 1h");
    cluster.rollPods("Cache/a");
    var old = password("Cache/a");

    cluster.annotate("Cache/a", Annotations.ROTATE, "1");
    cluster.pass(Duration.ofHours(2));
    assertThat(cluster.summary("Cache/a")).startsWith("Rotating").contains("Deployment shop/app");

    cluster.rollPods("Cache/a");
    cluster.pass(Duration.ofMinutes(59));
    assertThat(cache.passwords).containsExactly(old, password("Cache/a"));

    cluster.pass(Duration.ofMinutes(10));
    assertThat(cache.passwords).containsExactly(password("Cache/a"));
  }

  @Test
  void aScheduleRotatesOnceInEachPeriodEvenAcrossARestart() {
    cluster.provision("Database/a", "rotateEvery: 1h");

    cluster.pass(Duration.ofMinutes(90));
    cluster.restart();
    cluster.pass(Duration.ofMinutes(60));

    assertThat(cluster.status("Database/a").password().version()).isEqualTo(3);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Database/a", "Cache/a"})
  void aSuppliedPasswordFollowsItsSecret(String object) {
    var resource = cluster.provision(object, "");
    cluster.apply(object, "passwordSecret: mine");

    for (var supplied : List.of("First0password", "Second0password")) {
      cluster.setSecret("mine", Map.of("password", supplied));
      cluster.pass(Duration.ofHours(1));

      assertThat(password(object)).isEqualTo(supplied);
      assertThat(resource.passwords).containsExactly(supplied);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aRefusedPasswordIsReplacedWhileAnEditOrARepairIsHeld(boolean edited) {
    var database = cluster.provision("Database/a", "");
    if (edited) {
      cluster.apply("Database/a", "backupRetentionDays: 3");
      cluster.settle();
    } else {
      database.settings.put(ScriptedCloud.RETENTION, "30");
    }
    database.passwords.replaceAll(_ -> "ChangedByHand");

    cluster.check("Database/a");

    assertThat(database.passwords).containsExactly(password("Database/a"));
    assertThat(cluster.status("Database/a").is(Status.AVAILABLE)).isTrue();
    assertThat(cluster.summary("Database/a"))
        .startsWith("AwaitingApproval")
        .contains(edited ? "Undo the edit" : "30 -> 7");
    assertThat(cluster.world.cloud.verbs()).doesNotContain(Verb.KEEP_LESS);
  }

  @ParameterizedTest
  @CsvSource({"false, true", "true, true", "true, false"})
  void aRestoredLedgerIsGivenANewPassword(boolean withStatus, boolean isReachable) {
    cluster.world.cloud.isReachable = isReachable;
    var database = cluster.provision("Database/a", "");
    var backup = cluster.ledgerStore.backup();
    var status = cluster.status("Database/a");
    var first = password("Database/a");
    cluster.skip(Duration.ofMinutes(1));
    cluster.annotate("Database/a", Annotations.ROTATE, "1");
    cluster.settle();
    var second = password("Database/a");
    cluster.annotate("Database/a", Annotations.ROTATE, "");

    cluster.ledgerStore.restore(backup, cluster.ledgerOf("Database/a"));
    if (withStatus) {
      cluster.setStatus("Database/a", status);
    }
    cluster.check("Database/a");

    assertThat(cluster.summary("Database/a")).startsWith("Proven");
    assertThat(database.passwords)
        .containsExactly(password("Database/a"))
        .doesNotContain(first, second);
  }

  private String password(String object) {
    return cluster.secret(object).get("password");
  }
}
