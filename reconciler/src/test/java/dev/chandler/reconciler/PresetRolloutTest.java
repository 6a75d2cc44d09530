package dev.chandler.reconciler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.IdentitySpec;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PresetRolloutTest {
  private static final String PRESET = "Preset/identity.base";
  private static final String FIRST = "Identity/first";
  private static final String WAITING = "Identity/waiting";

  private final MemoryCluster cluster = MemoryCluster.withAccount();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a Read, b Read | a ReadWrite, b Read | a Read, b Read
          a Read | a ReadWrite, b Read | a Read
          a Read, b Read | a ReadWrite | a Read
          a Read, b ReadWrite | a ReadWrite, b Read | a Read, b Read
          a Read | b Read | b Read
          """)
  void onlyAWithdrawalAndWhatReplacesItComeBeforeAnObjectsTurn(
      String before, String after, String meanwhile) {
    List.of("Bucket/a", "Bucket/b").forEach(it -> cluster.provision(it, ""));
    offer("one", before);
    List.of(FIRST, WAITING).forEach(it -> cluster.provision(it, "preset: base"));
    cluster.world.cloud.denied.add(cluster.status(FIRST).name());

    offer("two", after);
    cluster.check(WAITING);
    assertThat(cluster.summary(PRESET)).startsWith("RolloutStopped");
    assertThat(applied(WAITING)).isEqualTo(meanwhile);

    cluster.world.cloud.denied.clear();
    cluster.check(FIRST);
    cluster.pass(Duration.ofSeconds(1));
    assertThat(applied(WAITING)).isEqualTo(after);
  }

  private void offer(String revision, String access) {
    cluster.apply(
        PRESET,
        "rollout: {atOnce: 1}, defaults: {tags: {revision: %s}, access: [%s]}"
            .formatted(revision, access.replaceAll("(\\w) (\\w+)", "{bucket: $1, level: $2}")));
    cluster.settle();
  }

  /** The scripted cloud has no levels, so this reads the spec that is in force. */
  private String applied(String user) {
    var ledger = cluster.ledgers.open(cluster.key(user), cluster.status(user).accountId());
    var spec = ledger.entry().basisInForce().orElseThrow().spec().as(IdentitySpec.class);
    return spec.access().stream()
        .map(it -> it.bucket() + " " + it.level())
        .collect(Collectors.joining(", "));
  }
}
