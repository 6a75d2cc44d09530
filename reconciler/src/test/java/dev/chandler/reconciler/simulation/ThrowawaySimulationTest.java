package dev.chandler.reconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.reconciler.memory.Faults;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.MemoryNamespaces;
import dev.chandler.reconciler.memory.ScriptedCloud;
import dev.chandler.reconciler.memory.ScriptedCloud.Verb;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Plays random schedules over two namespaces that come and go, with and without the label of a
 * preview. No spec says {@code Delete}, so whatever is destroyed is destroyed as throwaway. The
 * schedule keeps its own record of which resources may be.
 */
class ThrowawaySimulationTest {
  private static final int SCHEDULES =
      Math.max(100, Integer.getInteger("chandler.schedules", 0) / 10);
  private static final int FIRST_SEED = Integer.getInteger("chandler.seed", 1);
  private static final List<String> NAMESPACES = List.of("one", "two");
  private static final List<String> OBJECTS =
      List.of("Bucket/one/a", "Bucket/two/a", "Bucket/one/b", "Database/one/a", "Database/two/a");
  private static final String RETAIN = "deletionPolicy: Retain";

  @Test
  void nothingMadeOutsideAnEphemeralNamespaceIsEverDestroyed() {
    var played =
        IntStream.range(FIRST_SEED, FIRST_SEED + SCHEDULES)
            .parallel()
            .mapToObj(seed -> new Schedule(seed).play())
            .toList();

    assertThat(played.stream().mapToInt(Tally::destroyed).sum()).isGreaterThan(SCHEDULES / 2);
    assertThat(played.stream().mapToInt(Tally::kept).sum()).isGreaterThan(SCHEDULES / 2);
  }

  private record Tally(int destroyed, int kept) {}

  private static final class Schedule {
    private final MemoryCluster cluster = MemoryCluster.withAccount();
    private final MemoryNamespaces namespaces = cluster.namespaces();
    private final ScriptedCloud cloud = cluster.world.cloud;
    private final List<String> log = new ArrayList<>();
    private final SplittableRandom random;
    private final String state;

    /** The namespaces that have had the label ever since they were created. */
    private final Set<String> labelled = new HashSet<>();

    /** For the name of each resource that may be destroyed: the namespace that made it. */
    private final Map<String, String> disposable = new HashMap<>();

    private final Set<String> deletedByHand = new HashSet<>();
    private boolean selects;
    private int destroyed;

    Schedule(int seed) {
      log.add("Seed " + seed);
      random = new SplittableRandom(seed);
      state = random.nextBoolean() ? ", state: {bucket: state}" : "";
      editAccount();
      cloud.create("found", Map.of());
    }

    Tally play() {
      cloud.onWrite(this::check);
      try {
        for (int count = 20 + random.nextInt(30); count > 0; count--) {
          act();
          work();
        }
        cluster.world.faults.clear();
        cluster.pass(Duration.ofMinutes(1));
        NAMESPACES.stream().filter(namespaces::exists).forEach(this::deleteNamespace);
        cluster.pass(Duration.ofMinutes(2));
        assertThat(OBJECTS).as("the deleted objects").allMatch(it -> cluster.find(it).isEmpty());
        assertThat(cluster.events).noneMatch(it -> it.contains("A fault in Chandler"));
      } catch (AssertionError broken) {
        throw new AssertionError(String.join("\n", log), broken);
      }
      return new Tally(destroyed, cloud.resources.size() - 1);
    }

    private void check(ScriptedCloud.Write write) {
      var namespace = write.by().namespace();
      var object = write.by().kind() + "/" + namespace + "/" + write.by().name();
      var retains = cluster.spec(object).path("deletionPolicy").asText().equals("Retain");
      log.add(write.verb() + " " + write.name() + " by " + object);
      if (write.verb() == Verb.CREATE) {
        disposable.put(
            write.name(), selects && labelled.contains(namespace) && !retains ? namespace : null);
      } else if (write.verb() == Verb.DESTROY) {
        assertThat(disposable.get(write.name())).as("its maker").isEqualTo(namespace);
        assertThat(retains).isFalse();
        if (!deletedByHand.contains(object)) {
          assertThat(cluster.events)
              .anyMatch(it -> it.startsWith(object.replace(namespace + "/", "") + " Expiring"));
        }
        destroyed++;
      } else if (write.verb() == Verb.ADOPT || !namespace.equals(disposable.get(write.name()))) {
        disposable.remove(write.name());
      }
    }

    private void act() {
      var object = pick(OBJECTS);
      var namespace = cluster.key(object).namespace();
      if (!namespaces.exists(namespace)) {
        createNamespace(namespace);
      }
      if (namespaces.isTerminating(namespace)) {
        return;
      }
      var live = cluster.find(object).orElse(null);
      switch (live == null ? 0 : random.nextInt(13)) {
        case 0, 1 -> apply(object);
        case 2 -> {
          log.add("delete " + object);
          deletedByHand.add(object);
          cluster.delete(object);
        }
        case 3, 4 -> deleteNamespace(namespace);
        case 5 -> {
          var whether = random.nextBoolean();
          log.add("label " + namespace + " " + whether);
          namespaces.label(namespace, "preview", whether);
          labelled.removeIf(it -> it.equals(namespace) && !whether);
        }
        case 6 -> editAccount();
        case 7 -> move(object);
        case 8 -> {
          log.add("lose the Ledgers of " + namespace);
          cluster.ledgerStore.restore(Map.of(), it -> it.namespace().equals(namespace));
        }
        case 9 -> {
          log.add("an hour passes");
          cluster.skip(Duration.ofHours(1));
          namespaces.reapply(namespace);
        }
        default ->
            OBJECTS.stream()
                .filter(it -> cluster.find(it).isPresent() && cluster.status(it).plan() != null)
                .forEach(cluster::approve);
      }
    }

    private void createNamespace(String name) {
      var isPreview = random.nextInt(3) > 0;
      log.add("create " + name + (isPreview ? " as a preview" : ""));
      namespaces.create(name, isPreview ? "preview" : "other");
      labelled.remove(name);
      if (isPreview) {
        labelled.add(name);
      }
    }

    private void deleteNamespace(String name) {
      log.add("delete " + name);
      deletedByHand.addAll(OBJECTS.stream().filter(it -> it.contains("/" + name + "/")).toList());
      namespaces.delete(name);
    }

    private void apply(String object) {
      var isNew = cluster.find(object).isEmpty();
      var name =
          isNew
              ? pick(List.of("", "", "found", "chosen"))
              : cluster.spec(object).path("name").asText();
      var spec =
          (name.isEmpty() ? "" : "name: " + name + ", ")
              + pick(List.of("", "", "", "", RETAIN, name.isEmpty() ? "" : "adopt: true"));
      log.add("apply " + object + " " + spec);
      if (isNew) {
        deletedByHand.remove(object);
      }
      cluster.apply(object, spec);
    }

    private void move(String from) {
      var kind = cluster.key(from).kind() + "/";
      var to = pick(OBJECTS.stream().filter(it -> it.startsWith(kind)).toList());
      var namespace = cluster.key(to).namespace();
      if (cluster.find(to).isEmpty()
          && namespaces.exists(namespace)
          && !namespaces.isTerminating(namespace)) {
        log.add("move " + from + " to " + to);
        deletedByHand.remove(to);
        cluster.annotate(from, Annotations.MOVE_TO, to.replace(kind, ""));
        cluster.apply(to, cluster.spec(from));
        cluster.annotate(to, Annotations.MOVED_FROM, from.replace(kind, ""));
      }
    }

    private void editAccount() {
      selects = random.nextInt(5) > 0;
      var ttl = pick(List.of("", ", ttl: 30m", ", ttl: 2h"));
      var ephemeral = ", ephemeral: {namespaces: {matchLabels: {preview: 'yes'}}" + ttl + "}";
      log.add("the Account has" + (selects ? ephemeral : " no ephemeral"));
      cluster.apply("Account/default", MemoryCluster.ACCOUNT + state + (selects ? ephemeral : ""));
    }

    private void work() {
      if (random.nextInt(4) == 0) {
        var effect = pick(List.of(Faults.Effect.values()));
        int after = random.nextInt(12);
        log.add(effect + " after " + after);
        cluster.world.faults.after(after, effect);
      }
      if (random.nextBoolean()) {
        namespaces.observe();
      }
      for (int count = random.nextInt(8); count > 0 && !cluster.due().isEmpty(); count--) {
        var next = pick(cluster.due());
        log.add("reconcile " + next);
        cluster.reconcile(next);
      }
      namespaces.finishDeletions();
      cluster.skip(Duration.ofSeconds(2));
    }

    private <T> T pick(List<T> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
