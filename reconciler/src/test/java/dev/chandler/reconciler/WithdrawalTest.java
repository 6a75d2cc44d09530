package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the status says of access that is withdrawn while the spec cannot be applied. */
class WithdrawalTest {
  private static final String ROLE = "Identity/web";
  private static final String KEEPS = "tags: {retention: '7'}, ";
  private static final String HELD = "tags: {retention: '1'}, ";
  private static final String INVALID = "tags: {retention: '7', invalid: x}, ";
  private static final String APPLIED = "spec.access has been applied already";
  private static final String NOT_DONE = "has not been carried out";

  private final MemoryCluster cluster = MemoryCluster.withAccount();
  private final ScriptedCloud cloud = cluster.world.cloud;

  @BeforeEach
  void provision() {
    provision(cluster);
  }

  private static void provision(MemoryCluster cluster) {
    Stream.of("a", "b", "c").forEach(it -> cluster.provision("Bucket/" + it, ""));
    cluster.provision(ROLE, KEEPS + access("a", "b"));
  }

  @Test
  void aHeldEditSaysWhichOfItsListsHasBeenApplied() {
    edit(HELD + access("a", "b", "c"));
    assertThat(summary()).contains("Nothing has been changed").doesNotContain(APPLIED);

    edit(HELD + access("a"));
    assertThat(granted()).isEqualTo("a");
    assertThat(summary())
        .startsWith("AwaitingApproval")
        .contains(APPLIED, "a withdrawal never waits", "Nothing else has been changed")
        .doesNotContain("Nothing has been changed")
        .endsWith(cluster.status(ROLE).plan().id());

    cluster.approve(ROLE);
    cluster.settle();
    assertThat(summary()).startsWith("Proven").doesNotContain(APPLIED);
  }

  @Test
  void itNamesTheObjectsToWhichTheListGivesNoAccessYet() {
    edit(HELD + access("a", "c"));

    assertThat(granted()).isEqualTo("a");
    assertThat(summary()).contains(APPLIED, "The new access to Bucket c still waits");
  }

  @Test
  void theStatusIsTrueWhereverTheWithdrawalIsInterrupted() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          provision(it);
          it.apply(ROLE, HELD + access("a"));
        },
        it -> {
          assertThat(it.resource(ROLE).settings).containsEntry("access", "a");
          assertThat(it.summary(ROLE)).contains(APPLIED).doesNotContain(NOT_DONE);
        });
  }

  @Test
  void anInvalidSpecSaysThatItsPresetsListHasBeenApplied() {
    cluster.provision("Preset/identity.base", "allow: ['*'], defaults: {" + access("a", "b") + "}");
    cluster.provision(ROLE, KEEPS + "preset: base");
    edit(INVALID + "preset: base");

    cluster.apply("Preset/identity.base", "allow: ['*'], defaults: {" + access("a") + "}");
    cluster.settle();

    assertThat(granted()).isEqualTo("a");
    assertThat(summary()).startsWith("InvalidSpec").contains(APPLIED);
  }

  @Test
  void aLaterInvalidEditGivesNothingBack() {
    edit(HELD + access("a"));
    edit(INVALID + access());
    cluster.check(ROLE);
    assertThat(granted()).isEqualTo("a");
    assertThat(summary()).startsWith("InvalidSpec").doesNotContain(APPLIED);

    cluster.provision(ROLE, KEEPS + access("a", "b"));
    edit(INVALID + access("a", "b"));
    cluster.check(ROLE);
    assertThat(granted()).isEqualTo("a,b");
  }

  @Test
  void whatAListHasAddedGoesWhenTheListIsPutBackWhereverThatIsInterrupted() {
    MemoryCluster.withAFaultAtEachWrite(
        it -> {
          provision(it);
          replaceAndPutBack(it);
        },
        it -> {
          assertThat(it.resource(ROLE).settings).containsEntry("access", "a");
          assertThat(it.summary(ROLE)).contains("Nothing has been changed");
        });
  }

  @Test
  void aLaterInvalidEditDoesNotKeepWhatAListHasAdded() {
    replaceAndPutBack(cluster);
    cloud.denied.add(cluster.status(ROLE).name());
    cluster.pass(Duration.ofSeconds(1));
    assertThat(summary()).contains(NOT_DONE).doesNotContain("Nothing has been changed");

    edit(INVALID + access("a"));
    assertThat(summary()).startsWith("InvalidSpec").contains(NOT_DONE);

    cloud.denied.clear();
    cluster.pass(Duration.ofSeconds(5));
    assertThat(granted()).isEqualTo("a");
    assertThat(summary()).doesNotContain(NOT_DONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"tags: {invalid: x}", "suspend: true"})
  void finishingAPasswordChangeGivesNothingBack(String later) {
    var user = "KafkaUser/app";
    var kept = "passwordSecret: mine, topics: [{prefix: x, level: Read}";
    cluster.setSecret("mine", Map.of("password", "First0password"));
    var login = cluster.provision(user, kept + ", {prefix: z, level: Read}], kafkaCluster: a");
    cluster.apply(user, kept + "], kafkaCluster: missing");
    cluster.settle();
    assertThat(login.settings).containsEntry("access", "x");

    cloud.onWrite(
        it -> {
          assertThat(it.verb()).isEqualTo(ScriptedCloud.Verb.SET_PASSWORD);
          throw Failure.temporary("The cloud did not answer");
        });
    cluster.setSecret("mine", Map.of("password", "Second0password"));
    cluster.settle();
    cluster.apply(user, kept + "], kafkaCluster: a, " + later);
    cluster.pass(Duration.ofSeconds(5));

    cloud.onWrite(_ -> {});
    cluster.pass(Duration.ofSeconds(10));
    assertThat(login.settings).containsEntry("access", "x");
    assertThat(login.passwords).containsExactly("Second0password");
    assertThat(cluster.secret(user)).containsEntry("password", "Second0password");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aWithdrawalThatFailsIsInTheStatusAndIsRetriedWithBackoff(boolean stalls) {
    var attempts = new AtomicInteger();
    cloud.onWrite(
        _ -> {
          assertThat(attempts.incrementAndGet()).as("attempts").isLessThan(30);
          throw stalls
              ? Failure.permanent(Reason.CloudRefused, "The cloud says no", "Allow the call.")
              : Failure.temporary("The cloud says no");
        });

    edit(HELD + access("a"));
    cluster.pass(Duration.ofMinutes(1));
    assertThat(attempts).hasValueGreaterThan(5);
    assertThat(summary())
        .startsWith("AwaitingApproval")
        .contains("spec.access " + NOT_DONE, "The cloud says no")
        .doesNotContain(APPLIED, "Nothing has been changed");

    cloud.onWrite(_ -> {});
    cluster.pass(Duration.ofMinutes(1));
    assertThat(granted()).isEqualTo("a");
    assertThat(summary()).contains(APPLIED).doesNotContain(NOT_DONE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"drift: Repair", "drift: Report", "suspend: true"})
  void soIsOneThatTheAccountAsksFor(String field) {
    edit(KEEPS + access("a", "b") + ", " + field);
    cloud.denied.add(cluster.status(ROLE).name());

    cluster.admit(MemoryCluster.NAMESPACE, false);
    cluster.settle();
    assertThat(summary()).startsWith("NamespaceNotAdmitted").contains(NOT_DONE, "is denied");

    cloud.denied.clear();
    cluster.pass(Duration.ofSeconds(5));
    assertThat(granted()).isEmpty();
    assertThat(summary()).doesNotContain(NOT_DONE);
  }

  @Test
  void soIsOneThatAUserOfTheObjectAsksFor() {
    var topic = cluster.provision("Topic/t", "fifo: true");
    cluster.provision("Queue/q", "subscriptions: [{topic: t}]");
    cluster.apply("Topic/t", "fifo: false");
    cluster.settle();
    cloud.denied.add(cluster.status("Topic/t").name());

    cluster.apply("Queue/q", "");
    cluster.pass(Duration.ofSeconds(1));
    assertThat(cluster.summary("Topic/t")).startsWith("AwaitingApproval").contains(NOT_DONE);

    cloud.denied.clear();
    cluster.pass(Duration.ofSeconds(5));
    assertThat(topic.settings).containsEntry("subscribers", "");
    assertThat(cluster.summary("Topic/t")).doesNotContain(NOT_DONE);
  }

  @Test
  void soIsOneUnderReportWhoseSpecIsValid() {
    cloud.denied.add(cluster.status(ROLE).name());

    edit(KEEPS + access("a") + ", drift: Report");
    assertThat(summary()).contains(NOT_DONE).containsOnlyOnce("is denied");

    cloud.denied.clear();
    cluster.pass(Duration.ofSeconds(5));
    assertThat(granted()).isEqualTo("a");
  }

  @Test
  void soIsOneInAStageThatAPartlyAppliedEditHasStalledAt() {
    cluster.provision(ROLE, "tags: {retention: '7', logins: allowed}, " + access("a", "b"));
    cloud.denied.add(cluster.status(ROLE).name() + "/logins");

    edit("tags: {retention: '7', logins: refused}, " + access("a"));
    assertThat(summary()).startsWith("NotAllowed").contains(NOT_DONE, "is denied");

    cloud.denied.clear();
    cluster.pass(Duration.ofSeconds(5));
    assertThat(cluster.resource(ROLE).settings).containsEntry("logins", "a");
    assertThat(summary()).startsWith("NotAllowed").doesNotContain(NOT_DONE);
  }

  @Test
  void soIsOneThatCannotEvenBePlannedThere() {
    cluster.provision(ROLE, "tags: {retention: '7', logins: allowed}, " + access("a", "b"));
    cloud.isReachable = false;

    edit("tags: {retention: '7', logins: refused}, " + access("a"));
    assertThat(summary())
        .startsWith("NotAllowed")
        .contains("may not have been carried out", "The server did not answer");
    cluster.pass(Duration.ofMinutes(1));
    cluster.skip(Duration.ofSeconds(1));
    assertThat(cluster.due()).doesNotContain(cluster.key(ROLE));

    cloud.isReachable = true;
    cluster.pass(Duration.ofMinutes(1));
    assertThat(cluster.resource(ROLE).settings).containsEntry("logins", "a");
    assertThat(summary()).startsWith("NotAllowed").doesNotContain("carried out");
  }

  @Test
  void aWithdrawalBehindAHeldRepairIsInTheStatusAndIsNotRetried() {
    cluster.resource(ROLE).settings.put(ScriptedCloud.RETENTION, "30");

    edit(HELD + access("a"));

    assertThat(granted()).isEqualTo("a,b");
    assertThat(summary())
        .contains("may not have been carried out")
        .containsOnlyOnce("chandler approve");
    cluster.skip(Duration.ofSeconds(2));
    assertThat(cluster.due()).doesNotContain(cluster.key(ROLE));
  }

  @Test
  void aRefusalThatFollowsAWithdrawalIsNoFailureOfIt() {
    cluster.provision(ROLE, "tags: {retention: '7', logins: allowed}, " + access("a"));

    cluster.admit(MemoryCluster.NAMESPACE, false);
    cluster.pass(Duration.ofSeconds(1));

    assertThat(granted()).isEmpty();
    assertThat(summary()).startsWith("NamespaceNotAdmitted").doesNotContain("carried out");
  }

  @Test
  void aRepairThatFailsLaterDoesNotPutAFinishedWithdrawalInDoubt() {
    edit(HELD + access("a"));
    cluster.restart();
    cluster.resource(ROLE).settings.put("tags", "by hand");
    cloud.denied.add(cluster.status(ROLE).name());

    cluster.check(ROLE);

    assertThat(summary()).contains(APPLIED).doesNotContain(NOT_DONE);
  }

  @Test
  void aServerThatCannotBeReachedToLockALoginIsInTheStatus() {
    cluster.provision("Database/db", "sharedWith: {}");
    cluster.apply("Database/db", "sharedWith: {}, tags: {invalid: x}");
    cloud.isReachable = false;
    cluster.check("Database/db");
    cluster.reconcile(cluster.key("Database/db"));
    assertThat(cluster.summary("Database/db")).contains("InvalidSpec", "A login may be left");

    cloud.isReachable = true;
    cluster.check("Database/db");
    assertThat(cluster.summary("Database/db")).doesNotContain("A login may be left");
  }

  /** A held edit replaces Read with Write, and then has Read again. */
  private static void replaceAndPutBack(MemoryCluster cluster) {
    cluster.provision(ROLE, KEEPS + access("a"));
    cluster.apply(ROLE, HELD + "access: [{bucket: a, level: Write}]");
    cluster.settle();
    assertThat(cluster.resource(ROLE).settings).containsEntry("access", "a:Write");
    cluster.apply(ROLE, HELD + access("a"));
  }

  private void edit(String fields) {
    cluster.apply(ROLE, fields);
    cluster.pass(Duration.ofMillis(10));
  }

  private String summary() {
    return cluster.summary(ROLE);
  }

  private String granted() {
    return cluster.resource(ROLE).settings.get("access");
  }

  private static String access(String... buckets) {
    return Stream.of(buckets)
        .map(it -> "{bucket: " + it + ", level: Read}")
        .collect(joining(", ", "access: [", "]"));
  }
}
