package dev.chandler.operator.command;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.chandler.core.CommandFailure;
import dev.chandler.operator.cluster.Clients;
import dev.chandler.runtime.proxy.Proxies;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose a cluster, as in kubectl. */
public final class ClusterOptions {
  @Option(
      names = "--kubeconfig",
      paramLabel = "FILE",
      description = "Default: $KUBECONFIG, or ~/.kube/config.")
  @Nullable Path kubeconfig;

  @Option(
      names = "--context",
      paramLabel = "NAME",
      description = "Default: the kubeconfig's current context.")
  @Nullable String context;

  /** Returns a client that retries little, because a user is waiting for the command. */
  public KubernetesClient connect(Optional<String> namespace) {
    var config = config();
    config.setNamespace(namespace.orElse(requireNonNullElse(config.getNamespace(), "default")));
    config.setRequestRetryBackoffLimit(2);
    return Clients.builder(config).build();
  }

  public Config config() {
    if (kubeconfig != null) {
      if (!Files.isRegularFile(kubeconfig)) {
        throw new CommandFailure("there is no kubeconfig at " + kubeconfig);
      }
      System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
    }
    Config config;
    try {
      config = Config.autoConfigure(context);
    } catch (RuntimeException e) {
      // The parser's message may quote a key or a token.
      throw new CommandFailure(
          "the kubeconfig is not valid; see what kubectl says of it: kubectl config view");
    }
    var current = config.getCurrentContext();
    // The client would fall back to another context, and so to another cluster.
    if (context != null && (current == null || !context.equals(current.getName()))) {
      throw new CommandFailure("the kubeconfig has no context \"" + context + "\"");
    }
    if (current == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
      throw new CommandFailure(
          "no cluster is chosen. Set KUBECONFIG, or for the sandbox run: eval \"$(chandler sandbox env)\"");
    }
    Impersonation.applyTo(config);
    return Proxies.forApiServer(config);
  }

  /** Returns the Helm flags that choose the same cluster. */
  public List<String> forHelm() {
    return Stream.concat(
            Stream.ofNullable(kubeconfig).map(it -> "--kubeconfig=" + it.toAbsolutePath()),
            Stream.ofNullable(context).map(it -> "--kube-context=" + it))
        .toList();
  }

  /** Returns the API server's error message, or the reason why it could not be reached. */
  public static String describe(KubernetesClientException e) {
    if (e.getStatus() != null && e.getStatus().getMessage() != null) {
      return e.getStatus().getMessage();
    }
    var causes = Throwables.getCausalChain(e);
    return causes.stream()
        .filter(IOException.class::isInstance)
        .findFirst()
        .map(_ -> "the cluster cannot be reached (" + causes.getLast() + "). Is it running?")
        .orElse(String.valueOf(e.getMessage()));
  }
}
