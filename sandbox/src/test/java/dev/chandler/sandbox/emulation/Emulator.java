package dev.chandler.sandbox.emulation;

import dev.chandler.sandbox.OperatorLauncher;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.SandboxMode;
import dev.chandler.sandbox.client.CallLogReader;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.GatewayClient;
import dev.chandler.sandbox.cloud.Keys;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;

/** A sandbox with its cloud and its cluster, and no operator. */
final class Emulator implements AutoCloseable {
  static final Path TOOLS = Path.of(System.getProperty("chandler.tools"));

  final Sandbox sandbox = new Sandbox(io(() -> Files.createTempDirectory("chandler-test")), TOOLS);
  private final Thread onInterrupt = new Thread(() -> io(sandbox::down));
  private final KubernetesClient kube;

  Emulator() throws IOException {
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    sandbox.up(new NoOperator(), null, SandboxMode.BARE);
    kube =
        new KubernetesClientBuilder()
            .withConfig(Config.fromKubeconfig(Files.readString(sandbox.kubeconfig())))
            .build();
  }

  private record NoOperator() implements OperatorLauncher {
    @Override
    public List<HasMetadata> manifests() {
      return List.of();
    }

    @Override
    public String user() {
      return "nobody";
    }

    @Override
    public List<String> command(Path kubeconfig, Path workFolder, int webhookPort) {
      return List.of();
    }

    @Override
    public Optional<Companion> companion(KubernetesClient admin) {
      return Optional.empty();
    }

    @Override
    public BooleanSupplier settleIn(KubernetesClient admin) {
      return () -> true;
    }
  }

  /** Waits for a condition. The limit is generous, since a busy machine is no failure. */
  static ConditionFactory eventually() {
    return Awaitility.await()
        .pollInSameThread()
        .pollInterval(Duration.ofMillis(200))
        .atMost(Duration.ofMinutes(4));
  }

  static <T> T io(Callable<T> call) {
    try {
      return call.call();
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  KubernetesClient kube() {
    return kube;
  }

  Cloud cloud() {
    return cloud(Keys.DEFAULT_ACCOUNT);
  }

  /** The cloud, as the administrator of an account. */
  Cloud cloud(String account) {
    var key = io(sandbox::keys).ofUser(account, Keys.ADMIN);
    return new Cloud(gateway().address(), AwsBasicCredentials.create(key.id(), key.secret()));
  }

  GatewayClient gateway() {
    return io(sandbox::gateway);
  }

  GatewayClient.Injected inject(Fault fault) {
    return io(() -> gateway().inject(fault));
  }

  CallLogReader log() {
    return new CallLogReader(file("calls.jsonl"));
  }

  Path file(String name) {
    return sandbox.folder().resolve(name);
  }

  @Override
  public void close() throws IOException {
    kube.close();
    sandbox.down();
    Runtime.getRuntime().removeShutdownHook(onInterrupt);
    sandbox.purge();
  }
}
