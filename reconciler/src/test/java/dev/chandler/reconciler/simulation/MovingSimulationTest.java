package dev.chandler.reconciler.simulation;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.MoveRecord;
import dev.chandler.reconciler.ledger.ClusterLedgerStore;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Plays random schedules in which one Database passes between four names, in two namespaces. {@link
 * Referee} knows each object by one name, so these have rules of their own.
 */
class MovingSimulationTest {
  private static final int SCHEDULES =
      Math.max(20, Integer.getInteger("chandler.schedules", 0) / 50);
  private static final int FIRST_SEED = Integer.getInteger("chandler.seed", 1);
  private static final List<String> NAMES = List.of("shop/a", "shop/b", "billing/a", "billing/b");

  @Test
  void noScheduleLosesTheResourceOrGivesItTwoOwners() {
    int moves =
        IntStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
            .parallel()
            .map(seed -> new Schedule(seed).play())
            .sum();
    if (SCHEDULES >= 100) {
      assertThat(moves).as("the moves that were made").isGreaterThan(SCHEDULES / 2);
    }
  }

  private static final class Schedule {
    private final MemoryCluster cluster = MemoryCluster.withAccount();
    private final List<String> log = new ArrayList<>();
    private final Set<String> offers = new HashSet<>();
    private final SplittableRandom random;
    private final ScriptedCloud.Resource database;
    private final String password;
    private String holder = "shop/a";
    private int moves;

    Schedule(int seed) {
      log.add("Seed " + seed);
      random = new SplittableRandom(seed);
      cluster.createNamespace("billing");
      cluster.apply(
          "Account/default",
          MemoryCluster.ACCOUNT + (random.nextBoolean() ? ", state: {bucket: state}" : ""));
      database = cluster.provision(object(holder), "");
      password = database.passwords.getFirst();
    }

    /** Returns how often the resource changed hands. */
    int play() {
      cluster.world.faults.onWrite(this::checkAlways);
      cluster.world.cloud.onWrite(this::checkWrite);
      try {
        for (int count = 8 + random.nextInt(20); count > 0; count--) {
          act();
          work();
        }
        cluster.world.faults.clear();
        cluster.pass(MemoryCluster.DRIFT_INTERVAL.plusMinutes(1));
        checkAtRest();
      } catch (AssertionError broken) {
        throw new AssertionError(String.join("\n", log), broken);
      }
      return moves;
    }

    private void act() {
      var other = NAMES.get(random.nextInt(NAMES.size()));
      int choice = random.nextInt(6);
      if (choice < 4 && !other.equals(holder)) {
        if (choice != 0) {
          offer(holder, other);
        }
        if (choice != 1) {
          log.add(other + " is declared, from " + holder);
          cluster.apply(object(other), "");
          cluster.annotate(object(other), Annotations.MOVED_FROM, holder);
          cluster.annotate(object(other), Annotations.MOVE_TO, "");
        }
      } else if (choice >= 4 && cluster.find(object(other)).isPresent()) {
        log.add(other + " is deleted");
        // Whatever has offered the resource, or never had it, may ask to destroy it.
        if (!cluster.find(object(other)).orElseThrow().annotation(Annotations.MOVE_TO).isEmpty()) {
          cluster.apply(object(other), "deletionPolicy: Delete");
        }
        cluster.delete(object(other));
        while (cluster.find(object(other)).isPresent()) {
          cluster.reconcile(cluster.key(object(other)));
        }
      }
    }

    private void offer(String from, String to) {
      if (cluster.find(object(from)).isPresent()) {
        log.add(from + " is offered to " + to);
        offers.add(to.replaceFirst("/.*", ""));
        cluster.annotate(object(from), Annotations.MOVE_TO, to);
      }
    }

    private void work() {
      if (random.nextInt(3) == 0) {
        var effect = List.of(Faults.Effect.values()).get(random.nextInt(3));
        int after = random.nextInt(12);
        log.add(effect + " after " + after);
        cluster.world.faults.after(after, effect);
      }
      for (int count = random.nextInt(8); count > 0 && !cluster.due().isEmpty(); count--) {
        var next = cluster.due().get(random.nextInt(cluster.due().size()));
        log.add("reconcile " + next);
        cluster.reconcile(next);
      }
      cluster.skip(Duration.ofSeconds(2));
    }

    private void checkWrite(ScriptedCloud.Write write) {
      assertThat(write.verb()).isEqualTo(Verb.UPDATE);
      assertThat(owners()).containsExactly(write.by());
      holder = write.by().namespace() + "/" + write.by().name();
      moves++;
    }

    private void checkAlways() {
      assertThat(owners()).hasSizeLessThan(2);
      assertThat(database.passwords).containsExactly(password);
      assertThat(entries().values()).anyMatch(it -> it.password() != null);
      for (var name : NAMES) {
        if (cluster.secret(object(name)) != null) {
          assertThat(cluster.secret(object(name))).containsEntry("password", password);
          assertThat(name.startsWith("shop") || offers.contains("billing"))
              .as("%s was offered it", name)
              .isTrue();
        }
      }
    }

    private void checkAtRest() {
      assertThat(cluster.events).noneMatch(it -> it.contains("A fault in Chandler"));
      for (var owner : owners()) {
        var object = object(owner.namespace() + "/" + owner.name());
        if (cluster.find(object).isPresent() && cluster.status(object).is(Status.READY)) {
          assertThat(database.owner).isEqualTo(owner.mark());
        }
      }
      for (var name : NAMES) {
        if (cluster.find(object(name)).isPresent()) {
          assertThat(cluster.summary(object(name)))
              .matches("(Proven|Moved|Moving|MoveRefused|WaitingForDependency):.*");
        }
      }
    }

    /** The addresses whose objects may work on the resource. */
    private List<Address> owners() {
      return entries().entrySet().stream()
          .filter(it -> it.getValue().proven() != null && !new MoveRecord(it.getValue()).hasLeft())
          .map(Map.Entry::getKey)
          .toList();
    }

    private Map<Address, LedgerEntry> entries() {
      return cluster.ledgers.list().stream()
          .map(ClusterLedgerStore.Listed::address)
          .filter(it -> it.kind().equals("Database"))
          .collect(toMap(it -> it, it -> cluster.ledgers.open(it).entry()));
    }

    private static String object(String name) {
      return "Database/" + name;
    }
  }
}
