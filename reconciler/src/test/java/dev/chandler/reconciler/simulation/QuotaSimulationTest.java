package dev.chandler.reconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Plays random schedules of creates, edits, deletions, recounts and faults under one quota. Other
 * objects' reconciles run in the middle of a reconcile, both after its writes and between its read
 * of the tally and its write.
 */
class QuotaSimulationTest {
  private static final int SCHEDULES = 150;
  private static final int STEPS = 60;
  private static final int MOST_DATABASES = 4;
  private static final int MOST_STORAGE = 600;
  private static final List<Faults.Effect> EFFECTS = List.of(Faults.Effect.values());
  private static final List<String> OBJECTS =
      IntStream.range(0, 7).mapToObj(it -> "Database/d" + it).toList();

  @Test
  void theCloudNeverHasMoreThanTheCapsAndNothingWaitsWhileThereIsRoom() {
    int refused = 0;
    int overlaps = 0;
    for (int seed = 0; seed < SCHEDULES; seed++) {
      var schedule = new Schedule(seed);
      try {
        refused += schedule.play();
      } catch (AssertionError e) {
        throw new AssertionError("With seed " + seed + ": " + e.getMessage(), e);
      }
      overlaps += schedule.overlaps;
    }
    assertThat(refused).as("objects that ended up refused").isGreaterThan(SCHEDULES);
    assertThat(overlaps).as("reconciles inside others").isGreaterThan(SCHEDULES);
  }

  private static final class Schedule {
    private final MemoryCluster cluster = MemoryCluster.withAccount();
    private final ScriptedCloud cloud = cluster.world.cloud;
    private final Set<ObjectKey> running = new HashSet<>();
    private final Random random;
    private int overlaps;

    Schedule(int seed) {
      random = new Random(seed);
    }

    /** Returns how many objects are refused at the end. */
    int play() {
      editAccount();
      cluster.settle();
      cluster.tallyStore.beforeWrite = () -> overlap(2);
      cluster.world.faults.onWrite(
          () -> {
            assertThat(cloud.resources).hasSizeLessThanOrEqualTo(MOST_DATABASES);
            assertThat(storage()).isLessThanOrEqualTo(MOST_STORAGE);
            overlap(6);
          });
      for (int i = 0; i < STEPS; i++) {
        step(OBJECTS.get(random.nextInt(OBJECTS.size())));
      }
      cluster.world.faults.clear();
      cluster.pass(Duration.ofMinutes(2));
      var left = OBJECTS.stream().filter(it -> cluster.find(it).isPresent()).toList();
      var refused = left.stream().filter(it -> !cluster.summary(it).startsWith("Proven")).toList();
      if (refused.stream().noneMatch(this::isPartlyApplied)) {
        refused.forEach(this::assertHasNoRoom);
      }
      return refused.size();
    }

    /** Such an object rightly keeps room for both its specs, which the cloud does not show. */
    private boolean isPartlyApplied(String object) {
      var accountId = cluster.status("Account/default").accountId();
      var entry = cluster.ledgers.open(cluster.key(object), accountId).entry();
      return cluster.resource(object) != null && entry.basisInForce().isEmpty();
    }

    private void step(String object) {
      switch (random.nextInt(12)) {
        case 0, 1, 2, 3 -> declare(object);
        case 4 -> delete(object);
        case 5 -> editAccount();
        case 6 ->
            cluster.world.faults.after(
                random.nextInt(12), EFFECTS.get(random.nextInt(EFFECTS.size())));
        case 7 -> cluster.restart();
        default -> reconcileAny();
      }
    }

    private void declare(String object) {
      if (cluster.find(object).filter(it -> it.isMarkedForDeletion()).isEmpty()) {
        cluster.apply(object, "deletionPolicy: Delete, storageGiB: " + 50 * random.nextInt(1, 7));
      }
    }

    /** A scripted create that is cut short leaves no record, so only a finished one is deleted. */
    private void delete(String object) {
      if (cluster.find(object).filter(it -> it.status().is(Status.AVAILABLE)).isPresent()) {
        cluster.delete(object);
      }
    }

    /** Any edit of the Account makes the next reconcile count the Ledgers again. */
    private void editAccount() {
      cluster.apply(
          "Account/default",
          MemoryCluster.ACCOUNT
              + ", quotas: [{namespaces: {}, max: {Database: %d, Database.storageGiB: %d, Bucket: %d}}]"
                  .formatted(MOST_DATABASES, MOST_STORAGE, random.nextInt(1000)));
    }

    private void overlap(int oneIn) {
      if (!running.isEmpty() && running.size() < 3 && random.nextInt(oneIn) == 0) {
        if (random.nextInt(4) == 0) {
          editAccount();
        }
        overlaps++;
        reconcileAny();
      }
    }

    private void reconcileAny() {
      var due = cluster.due().stream().filter(it -> !running.contains(it)).toList();
      if (!due.isEmpty()) {
        var key = due.get(random.nextInt(due.size()));
        running.add(key);
        cluster.reconcile(key);
        running.remove(key);
      }
    }

    private int storage() {
      return cloud.resources.values().stream().mapToInt(Schedule::storageOf).sum();
    }

    private static int storageOf(ScriptedCloud.Resource resource) {
      return resource == null ? 0 : Integer.parseInt(resource.settings.get(ScriptedCloud.STORAGE));
    }

    private void assertHasNoRoom(String object) {
      var own = cluster.resource(object);
      int wanted = cluster.spec(object).path("storageGiB").asInt();
      assertThat(cluster.summary(object)).startsWith("OverQuota");
      assertThat(wanted).as("what %s asks for", object).isGreaterThan(storageOf(own));
      assertThat(
              (own == null && cloud.resources.size() == MOST_DATABASES)
                  || storage() - storageOf(own) + wanted > MOST_STORAGE)
          .as("%s has no room: %s", object, cluster.summary(object))
          .isTrue();
    }
  }
}
