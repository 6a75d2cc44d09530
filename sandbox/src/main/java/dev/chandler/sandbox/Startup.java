package dev.chandler.sandbox;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/**
 * One attempt to start components. Closing it stops every component that it started, unless {@link
 * #complete} was called first.
 */
final class Startup implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private final Path folder;
  private final Deque<Daemon> started = new ConcurrentLinkedDeque<>();
  private final Thread onInterrupt = new Thread(this::undo);

  Startup(Path folder) {
    this.folder = folder;
    Runtime.getRuntime().addShutdownHook(onInterrupt);
  }

  /**
   * Restarts all the given components, unless every one already runs with the same command and
   * environment.
   */
  void ensure(Component... parts) throws IOException {
    if (Stream.of(parts).allMatch(part -> daemon(part).isRunningAs(part))) {
      return;
    }
    List.of(parts).reversed().forEach(part -> daemon(part).stop());
    for (var part : parts) {
      started.push(daemon(part));
      daemon(part).start(part);
    }
  }

  /**
   * Waits until the component is ready. Fails at once if any component that this attempt started
   * has exited.
   */
  void await(Component part, Callable<Boolean> isReady) {
    try {
      Awaitility.await()
          .pollInSameThread()
          .pollDelay(Duration.ZERO)
          .pollInterval(Duration.ofMillis(250))
          .atMost(TIMEOUT)
          .ignoreExceptionsMatching(
              e -> e instanceof IOException || e instanceof KubernetesClientException)
          .until(() -> noneHasEnded() && isReady.call());
    } catch (ConditionTimeoutException e) {
      throw new SandboxException(
          part.name()
              + " was not ready within "
              + TIMEOUT.toMinutes()
              + " minutes. "
              + daemon(part).logTail());
    }
  }

  void complete() {
    noneHasEnded();
    started.clear();
  }

  private boolean noneHasEnded() {
    for (var daemon : started.reversed()) {
      if (!daemon.isRunning()) {
        throw new SandboxException(daemon.name() + " did not start. " + daemon.logTail());
      }
    }
    return true;
  }

  private Daemon daemon(Component part) {
    return new Daemon(folder, part.name());
  }

  private void undo() {
    started.forEach(Daemon::stop);
  }

  @Override
  public void close() {
    undo();
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
  }
}
