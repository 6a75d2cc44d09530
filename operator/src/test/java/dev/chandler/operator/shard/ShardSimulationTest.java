package dev.chandler.operator.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.operator.cluster.NamespaceOwnership.Pace;
import dev.chandler.operator.cluster.NamespaceOwnership.Standing;
import dev.chandler.operator.cluster.NamespaceOwnership.Visit;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Moves a namespace among real shards at random, while their caches lag and their leaders die. */
class ShardSimulationTest {
  private static final List<String> SHARDS = List.of(ShardAssignment.MAIN, "a", "b");
  private static final String NAMESPACE = "shop";

  @Test
  void oneShardAtATimeWorksInANamespaceAndItEndsWhereItsLabelSays() {
    int handovers = 0;
    for (int seed = 1; seed <= 10_000; seed++) {
      try {
        handovers += new Schedule(new SplittableRandom(seed)).play();
      } catch (AssertionError e) {
        throw new AssertionError("Seed " + seed, e);
      }
    }
    assertThat(handovers).isGreaterThan(10_000);
  }

  private static final class Schedule {
    private final SplittableRandom random;
    private final Map<String, Leader> leaders = new TreeMap<>();
    private final Map<String, Instant> leaseEnds = new HashMap<>();
    private Instant now = Instant.parse("2030-01-01T00:00:00Z");
    private Namespace stored =
        new NamespaceBuilder()
            .withNewMetadata()
            .withName(NAMESPACE)
            .withResourceVersion("")
            .endMetadata()
            .build();
    private int handovers;

    Schedule(SplittableRandom random) {
      this.random = random;
    }

    int play() {
      SHARDS.forEach(this::elect);
      for (int step = 0; step < 80; step++) {
        act(SHARDS.get(random.nextInt(SHARDS.size())));
        assertThat(leaders.values()).filteredOn(it -> !it.visits.isEmpty()).hasSizeLessThan(2);
      }
      SHARDS.forEach(this::elect);
      for (int round = 0; round < 3; round++) {
        for (var leader : leaders.values()) {
          leader.finishAll();
          leader.cached = stored;
          leader.shard.rebalance();
        }
      }
      leaders.forEach(
          (name, leader) ->
              assertThat(leader.reconcile(Pace.SLOW))
                  .as("shard '%s' serves it", name)
                  .isEqualTo(name.equals(ShardAssignment.of(stored).wanted())));
      return handovers;
    }

    private void act(String name) {
      var leader = leaders.get(name);
      if (leader == null) {
        if (random.nextInt(3) == 0) {
          elect(name);
        }
        return;
      }
      switch (random.nextInt(16)) {
        case 0 ->
            write(
                stored
                    .edit()
                    .editMetadata()
                    .addToLabels(ShardAssignment.LABEL, name)
                    .endMetadata());
        case 1 -> leaders.remove(name);
        case 2 -> now = now.plusSeconds(random.nextBoolean() ? 20 : 200);
        case 3, 4, 5 -> leader.cached = stored;
        case 6, 7, 8, 9 -> leader.shard.rebalance();
        case 10, 11, 12 -> leader.reconcile(random.nextBoolean() ? Pace.SLOW : Pace.QUICK);
        default -> leader.finishAll();
      }
      leaders.keySet().forEach(this::renewLease);
    }

    /** A new leader lists the namespaces after it has taken the Lease. */
    private void elect(String name) {
      renewLease(name);
      leaders.computeIfAbsent(name, Leader::new);
    }

    private void renewLease(String name) {
      leaseEnds.put(ShardAssignment.deployment(name), now.plusSeconds(15));
    }

    private void write(NamespaceBuilder namespace) {
      stored =
          namespace
              .editMetadata()
              .withResourceVersion(stored.getMetadata().getResourceVersion() + "i")
              .endMetadata()
              .build();
    }

    private final class Leader implements ShardApi {
      final Shard shard;
      final List<Visit> visits = new ArrayList<>();
      Namespace cached = stored;

      Leader(String name) {
        shard = new Shard(name, this, _ -> {});
      }

      boolean reconcile(Pace pace) {
        var visit = shard.visit(NAMESPACE, pace);
        return visit.standing() == Standing.SERVED && visits.add(visit);
      }

      void finishAll() {
        visits.forEach(Visit::close);
        visits.clear();
      }

      @Override
      public List<Namespace> namespaces() {
        return List.of(cached);
      }

      @Override
      public Optional<Namespace> namespace(String name) {
        return Optional.of(cached);
      }

      @Override
      public ShardLeaders leaders() {
        return new ShardLeaders(Map.copyOf(leaseEnds), now);
      }

      @Override
      public boolean assign(Namespace namespace, String to) {
        var isCurrent =
            namespace
                .getMetadata()
                .getResourceVersion()
                .equals(stored.getMetadata().getResourceVersion());
        if (isCurrent && !ShardAssignment.of(stored).holder().equals(to)) {
          write(
              stored
                  .edit()
                  .editMetadata()
                  .addToAnnotations(ShardAssignment.SERVED_BY, to)
                  .endMetadata());
          handovers++;
        }
        return isCurrent;
      }

      @Override
      public boolean hasWaiters(String namespace) {
        return true;
      }

      @Override
      public void requeueAll(String namespace) {}
    }
  }
}
