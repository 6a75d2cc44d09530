package dev.chandler.operator;

import com.google.common.io.Closer;
import dev.chandler.core.Fence;
import dev.chandler.operator.cluster.Clients;
import dev.chandler.runtime.leader.LeaderElection;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.utils.TokenRefreshInterceptor;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Runs the work that only one replica may do at a time. The work runs while this replica is the
 * leader, or all the time if there is no leader election.
 */
final class LeaderLifecycle implements Closeable {
  /**
   * The resources of one term of leadership. Once the term has ended, the client refuses writes,
   * the Fence is closed, and the meters are removed.
   *
   * @param parts closed when the term ends, in reverse order
   * @param checks liveness checks; each reports a fault that only a restart would fix, if there is
   *     one
   */
  record Term(
      KubernetesClient client,
      Fence fence,
      MeterRegistry meters,
      Closer parts,
      List<Supplier<Optional<String>>> checks)
      implements Closeable {
    @Override
    public void close() throws IOException {
      parts.close();
    }
  }

  /** Starts the work, and returns once it is running. */
  @FunctionalInterface
  interface Work {
    void start(Term term) throws IOException;
  }

  private final Supplier<Optional<Term>> current;
  private final Closeable end;

  LeaderLifecycle(
      KubernetesClient client,
      Optional<LeaderElection.Candidate> candidate,
      PrometheusMeterRegistry meters,
      Work work)
      throws IOException {
    if (candidate.isPresent()) {
      var leadership =
          new LeaderElection<>(
              client,
              candidate.get(),
              lasts -> begin(client, Fence.whileTrue(lasts), meters, work));
      current = leadership::work;
      end = leadership::close;
    } else {
      var only = begin(client, Fence.NONE, meters, work);
      current = () -> Optional.of(only);
      end = only;
    }
  }

  /**
   * Runs the leader's start-up once, with all writes blocked, and then stops it. The first start-up
   * spends seconds loading classes, which would delay a failover. Also, a replica that is unable to
   * lead must fail here, or a rolling upgrade would go on to stop the replicas that can lead.
   */
  static void warmUp(KubernetesClient client, Work work) throws IOException {
    var unseen = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    begin(client, Fence.whileTrue(() -> false), unseen, work).close();
  }

  boolean leads() {
    return current.get().isPresent();
  }

  Optional<String> fault() {
    return current.get().stream()
        .flatMap(term -> term.checks().stream())
        .flatMap(check -> check.get().stream())
        .findFirst();
  }

  private static Term begin(
      KubernetesClient client, Fence fence, PrometheusMeterRegistry shared, Work work)
      throws IOException {
    var parts = Closer.create();
    var meters =
        new PrometheusMeterRegistry(
            PrometheusConfig.DEFAULT, shared.getPrometheusRegistry(), Clock.SYSTEM);
    parts.register(meters::clear);
    var term =
        new Term(parts.register(fenced(client, fence)), fence, meters, parts, new ArrayList<>());
    try {
      work.start(term);
      return term;
    } catch (IOException | RuntimeException e) {
      term.close();
      throw e;
    }
  }

  private static KubernetesClient fenced(KubernetesClient client, Fence fence) {
    var interceptor =
        new Interceptor() {
          @Override
          public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
            if (!request.method().equals("GET")) {
              fence.check();
            }
          }
        };
    var config = client.getConfiguration();
    return Clients.builder(config)
        .withHttpClientBuilderConsumer(
            http -> {
              http.addOrReplaceInterceptor("fence", interceptor);
              if (hasOnlyACertificate(config)) {
                // This interceptor would reread the kubeconfig on every request,
                // looking for a token.
                http.addOrReplaceInterceptor(TokenRefreshInterceptor.NAME, null);
              }
            })
        .build();
  }

  private static boolean hasOnlyACertificate(Config config) {
    return (config.getClientCertData() != null || config.getClientCertFile() != null)
        && Stream.of(
                config.getOauthToken(),
                config.getAutoOAuthToken(),
                config.getAuthProvider(),
                config.getUsername())
            .allMatch(Objects::isNull);
  }

  @Override
  public void close() throws IOException {
    end.close();
  }
}
