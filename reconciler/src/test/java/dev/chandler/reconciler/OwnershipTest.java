package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OwnershipTest {
  private static final String WITH_REMOTE_STATE =
      MemoryCluster.ACCOUNT + ", state: {bucket: state}";

  private final MemoryCluster blue = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = blue.world.cloud;

  @ParameterizedTest
  @CsvSource({"false, false", "false, true", "true, false", "true, true"})
  void aCopyOfTheClusterStandsByUntilItTakesOverAndThenTheFirstDoes(
      boolean remote, boolean withLedgers) {
    blue.apply("Account/default", remote ? WITH_REMOTE_STATE : MemoryCluster.ACCOUNT);
    var bucket = blue.provision("Bucket/a", "");
    var green = blue.copy(withLedgers);

    green.apply("Bucket/a", "tags: {from: green}");
    green.settle();
    assertThat(green.summary("Bucket/a")).startsWith("Standby");
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE);

    green.takeOver();
    green.pass(Duration.ofMinutes(1));
    assertThat(green.summary("Bucket/a")).startsWith("Proven");

    blue.apply("Bucket/a", "tags: {from: blue}, deletionPolicy: Delete");
    blue.settle();
    assertThat(blue.summary("Bucket/a")).startsWith("Standby");
    blue.delete("Bucket/a");
    blue.settle();
    assertThat(cloud.resources.values()).containsExactly(bucket);
    assertThat(bucket.settings.get("tags")).contains("green");
  }

  @Test
  void aStandbyThatIsFirstToSeeANewStateBucketDoesNotTakeOver() {
    blue.provision("Bucket/a", "");
    var green = blue.copy(true);

    green.apply("Account/default", WITH_REMOTE_STATE);
    green.apply("Bucket/a", "tags: {from: green}");
    green.apply("Bucket/b", "");
    green.settle();
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE);

    blue.apply("Account/default", WITH_REMOTE_STATE);
    blue.provision("Bucket/a", "tags: {from: blue}");
    assertThat(blue.events).anyMatch(it -> it.contains("StateMoved"));
  }

  @Test
  void theStateMovesWholeWhereverTheMoveIsInterrupted() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          it.provision("Database/a", "");
          it.provision("Bucket/kept", "");
          it.delete("Bucket/kept");
          it.settle();
          it.apply("Account/default", WITH_REMOTE_STATE);
        },
        it -> {
          assertThat(it.ledgers.inCluster("default", "111122223333")).isEmpty();
          it.world.faults.suspend(
              () -> {
                it.check("Database/a");
                it.provision("Bucket/kept", "");
              });
          assertThat(it.world.cloud.verbs())
              .containsExactly(Verb.CREATE, Verb.SET_PASSWORD, Verb.CREATE);
        });
  }

  @Test
  void aNewNamespaceGetsRetainedDataOnlyWithAnApproval() {
    var database = declareOverWhatAnEarlierNamespaceRetained();
    assertThat(blue.summary("Database/a"))
        .startsWith("AwaitingApproval")
        .contains("retained it on");
    assertThat(blue.secret("Database/a")).isNull();

    blue.approve("Database/a");
    blue.settle();

    assertThat(database.passwords).containsExactly(blue.secret("Database/a").get("password"));
  }

  @Test
  void whatIsRetainedJustAfterATakeoverNeedsThatApprovalToo() {
    blue.provision("Database/a", "");
    var green = blue.copy(true);
    green.settle();
    green.takeOver();
    green.reconcile(green.key("Account/default"));
    green.delete("Database/a");
    green.pass(Duration.ofSeconds(1));

    green.createNamespace(MemoryCluster.NAMESPACE);
    green.apply("Database/a", "");
    green.settle();

    assertThat(green.summary("Database/a")).startsWith("AwaitingApproval");
    assertThat(green.secret("Database/a")).isNull();
  }

  @Test
  void aStandbyPublishesNoSecretThatItsOwnerWithholds() {
    declareOverWhatAnEarlierNamespaceRetained();

    var green = blue.copy(true);
    green.settle();

    assertThat(green.summary("Database/a")).startsWith("Standby");
    assertThat(green.secret("Database/a")).isNull();
  }

  @Test
  void aStandbyPublishesWhatWasRetainedAndThenDeclaredAgain() {
    blue.provision("Database/a", "");
    blue.delete("Database/a");
    blue.settle();
    blue.provision("Database/a", "");

    var green = blue.copy(true);
    green.setSecret("a-database", null);
    green.settle();

    assertThat(green.secret("Database/a")).isEqualTo(blue.secret("Database/a"));
  }

  @Test
  void objectsDoNotFollowTheirAccountToAnotherAwsAccount() {
    blue.provision("Bucket/a", "");

    blue.apply(
        "Account/default",
        MemoryCluster.ACCOUNT + ", roleArn: 'arn:aws:iam::333333333333:role/other'");
    blue.settle();

    assertThat(blue.summary("Bucket/a")).startsWith("AccountChanged");
    assertThat(blue.status("Bucket/a").is(Status.AVAILABLE)).isTrue();
    assertThat(cloud.verbs()).containsExactly(Verb.CREATE);
  }

  private ScriptedCloud.Resource declareOverWhatAnEarlierNamespaceRetained() {
    var database = blue.provision("Database/a", "");
    blue.delete("Database/a");
    blue.pass(Duration.ofSeconds(1));
    blue.createNamespace(MemoryCluster.NAMESPACE);
    blue.apply("Database/a", "");
    blue.settle();
    return database;
  }
}
