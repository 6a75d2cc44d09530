package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSchedulingGate;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What the operator holds in memory, read from its heap. */
@ResourceLock(Fixtures.DISRUPTIVE)
class FootprintTest {
  private static final int FOREIGN = Boolean.getBoolean(Thorough.PROPERTY) ? 10_000 : 200;
  private static final String BALLAST = "x".repeat(8192);

  @Test
  void itHoldsNoSecretConfigMapOrPodOfOthers(Team team) throws Exception {
    awaitWatches(team, "before");
    var before = Heap.of(team);
    try (AutoCloseable _ = () -> forEachName(name -> removePod(team, name))) {
      forEachName(name -> addForeigners(team, name));
      awaitWatches(team, "after");

      var after = Heap.of(team);
      System.out.printf(
          "With %,d foreign Secrets, ConfigMaps and pods, the live heap went from %,d to %,d KiB%n",
          FOREIGN, before.kibibytes(), after.kibibytes());
      assertThat(after.count(Pod.class) - before.count(Pod.class)).isLessThan(20);
      assertThat(after.count(Secret.class) - before.count(Secret.class)).isLessThan(20);
      assertThat(after.count(ConfigMap.class) - before.count(ConfigMap.class)).isLessThan(20);
    }
  }

  private static void forEachName(Function<String, ?> action) {
    IntStream.range(0, FOREIGN)
        .mapToObj(i -> "foreign-" + i)
        .gather(Gatherers.mapConcurrent(8, action))
        .forEach(_ -> {});
  }

  /** One request for them all would time out. */
  private static List<?> removePod(Team team, String name) {
    var pods = team.rig().kube().pods().inNamespace(team.namespace());
    return pods.withName(name).withGracePeriod(0).delete();
  }

  /** The gate keeps the pod Pending, where the operator's watch sees it. */
  private static Pod addForeigners(Team team, String name) {
    team.createSecret(name, Map.of("ballast", BALLAST));
    team.applyConfigMap(name, Map.of("ballast", BALLAST));
    return team.create(
        team.podUsing(name, "")
            .editMetadata()
            .withAnnotations(Map.of("ballast", BALLAST))
            .endMetadata()
            .editSpec()
            .withSchedulingGates(new PodSchedulingGate("example.com/queue"))
            .endSpec());
  }

  /** This pod starts only once the watches of pods, Secrets and ConfigMaps have come so far. */
  private static void awaitWatches(Team team, String name) {
    team.create(team.podUsing(name, "secret/%1$s, conf=configmap/%1$s".formatted(name)));
    Rig.eventually().until(() -> !team.events(name).isEmpty());
    team.createSecret(name, Map.of("key", "value"));
    team.secret(name + "-secret-env");
    team.applyConfigMap(name, Map.of("key", "value"));
    team.awaitRunning(name);
  }

  /** The live objects by class. A row has a rank, a count, bytes and a name. */
  private record Heap(List<List<String>> rows) {
    static Heap of(Team team) {
      var jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
      var pid = String.valueOf(team.rig().process("operator").pid());
      return new Heap(
          Outcome.of(Map.of(), "", List.of(jcmd, pid, "GC.class_histogram"))
              .ok()
              .lines()
              .map(Splitter.on(' ').omitEmptyStrings()::splitToList)
              .filter(it -> it.size() > 3 && it.getFirst().matches("\\d+:"))
              .toList());
    }

    long count(Class<?> type) {
      assertThat(rows).isNotEmpty();
      return rows.stream()
          .filter(it -> it.get(3).equals(type.getName()))
          .mapToLong(it -> Long.parseLong(it.get(1)))
          .sum();
    }

    long kibibytes() {
      return rows.stream().mapToLong(it -> Long.parseLong(it.get(2))).sum() / 1024;
    }
  }
}
