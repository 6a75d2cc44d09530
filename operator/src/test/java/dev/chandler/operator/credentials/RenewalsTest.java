package dev.chandler.operator.credentials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.TemporaryCredentials;
import dev.chandler.manifests.ObjectKey;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RenewalsTest {
  private volatile Instant now = Instant.EPOCH;
  private final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final Renewals renewals =
      new Renewals(RenewalMargin.DEFAULT, () -> now, new Random(1), meters);

  private final class Keys implements CredentialsHolder {
    final List<Instant> asked = new CopyOnWriteArrayList<>();
    Duration life = Duration.ofHours(1);
    Runnable sts = () -> {};
    volatile IssuedCredentials lease;

    @Override
    public Outputs terms() {
      return Outputs.NONE;
    }

    @Override
    public Optional<IssuedCredentials> held() {
      return Optional.ofNullable(lease);
    }

    @Override
    public TemporaryCredentials issue() {
      asked.add(now);
      sts.run();
      return new TemporaryCredentials(Map.of(), now.plus(life));
    }

    Runnable cluster = () -> {};

    @Override
    public void store(IssuedCredentials next) {
      cluster.run();
      lease = next;
    }

    @Override
    public void troubled(String why) {}
  }

  @ParameterizedTest
  @CsvSource({"900, 450, 450", "2400, 1200, 1200", "3600, 2220, 2370", "43200, 41820, 41970"})
  void renewalFollowsTheLifeThatWasGranted(int life, int earliest, int latest) {
    var all =
        IntStream.range(0, 200)
            .mapToObj(
                i -> {
                  var keys = new Keys();
                  keys.life = Duration.ofSeconds(life);
                  return keep("k" + i, keys).lease.renewAt().getEpochSecond();
                })
            .toList();

    assertThat(all).allMatch(it -> it >= earliest && it <= latest);
    assertThat(Set.copyOf(all).size()).as("jitter").isGreaterThan((latest - earliest) / 3);
  }

  @Test
  void aRefusedRoleIsAskedForSeldomHoweverOftenItsObjectIsLookedAt() {
    var keys = new Keys();
    keys.sts =
        () -> {
          throw Failure.notYetVisible("AccessDenied");
        };
    for (int second = 0; second < 3600; second++) {
      now = now.plusSeconds(1);
      assertThatThrownBy(() -> keep("a", keys)).hasMessage("AccessDenied");
      renewals.renewDue(Runnable::run);
    }
    assertThat(keys.asked).hasSizeBetween(30, 70);

    keys.sts = () -> {};
    now = now.plusSeconds(120);
    renewals.renewDue(Runnable::run);
    assertThat(keys.lease).isNotNull();
  }

  @Test
  void aSecretThatCannotBeWrittenShowsInTheMetricsAndCostsNoMoreSessions() {
    var keys = keep("a", new Keys());
    keys.cluster =
        () -> {
          throw new IllegalStateException("over quota");
        };
    for (int minute = 0; minute < 50; minute++) {
      now = now.plusSeconds(60);
      renewals.renewDue(Runnable::run);
    }

    assertThat(keys.asked).hasSize(2);
    assertThat(meters.get("chandler.credentials.failing").gauge().value()).isOne();
    assertThat(meters.get("chandler.credentials.least.expiry").gauge().value()).isEqualTo(600);
  }

  @Test
  void oneThatHangsDelaysNoOtherAndIsReportedAsStuck() throws InterruptedException {
    var slow = keep("slow", new Keys());
    var other = keep("other", new Keys());
    var entered = new CountDownLatch(2);
    var release = new CountDownLatch(1);
    slow.sts =
        () -> {
          entered.countDown();
          Uninterruptibles.awaitUninterruptibly(release);
        };
    other.sts = entered::countDown;

    now = now.plus(Duration.ofMinutes(40));
    renewals.renewDue(Thread::startVirtualThread);
    entered.await();
    renewals.forget(key("other"));

    assertThat(other.lease.grant().expires()).isEqualTo(now.plus(Duration.ofHours(1)));
    assertThat(renewals.stuck()).isEmpty();
    now = now.plus(Duration.ofMinutes(6));
    assertThat(renewals.stuck()).contains(key("slow"));
    release.countDown();
  }

  @Test
  void aLoopThatStopsTickingIsStuck() throws InterruptedException {
    var entered = new CountDownLatch(1);
    var release = new CountDownLatch(1);
    try (var loop =
        new RefreshLoop(
            Duration.ofSeconds(10),
            () -> now,
            () -> {
              entered.countDown();
              Uninterruptibles.awaitUninterruptibly(release);
            })) {
      entered.await();
      now = now.plusSeconds(50);
      assertThat(loop.isStuck()).isFalse();
      now = now.plusSeconds(1);
      assertThat(loop.isStuck()).isTrue();
      release.countDown();
    }
  }

  private Keys keep(String name, Keys keys) {
    renewals.keep(key(name), keys);
    return keys;
  }

  private static ObjectKey key(String name) {
    return new ObjectKey("Identity", "shop", name);
  }
}
