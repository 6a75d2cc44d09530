package dev.chandler.bench.provision;

import com.google.common.base.Stopwatch;
import dev.chandler.api.Api;
import dev.chandler.bench.measure.BenchmarkSandbox;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** Another team's namespace, whose latency should not depend on the operator's other work. */
final class OtherTenant {
  private static final String NAMESPACE = "default";
  private static final String IDENTITY = "bystander";

  private final BenchmarkSandbox benchSandbox;
  private final Resource<Secret> credentials;
  private int turn;

  OtherTenant(BenchmarkSandbox benchSandbox) {
    this.benchSandbox = benchSandbox;
    var client = benchSandbox.client();
    var identity = Stacks.manifest("Identity", NAMESPACE, IDENTITY, Map.of());
    client.resource(identity.document().tree().toString()).create();
    credentials =
        client.secrets().inNamespace(NAMESPACE).withName(Api.filesSecret("Identity", IDENTITY));
    awaitCredentials();
  }

  /**
   * Deletes the tenant's credentials Secret and then creates a Bucket. Reports how long the
   * operator took to restore the Secret and to provision the Bucket.
   */
  String report(String when) throws InterruptedException {
    credentials.delete();
    var watch = Stopwatch.createStarted();
    awaitCredentials();
    double renewing = watch.elapsed().toMillis() / 1e3;
    try (var one = new Buckets(benchSandbox.client(), IDENTITY + "-" + turn++, 1)) {
      watch.reset().start();
      one.create();
      return "Another namespace, %s: new credentials in %.2f s, a new Bucket in %.1f s"
          .formatted(when, renewing, watch.elapsed().toMillis() / 1e3);
    }
  }

  private void awaitCredentials() {
    credentials.waitUntilCondition(Objects::nonNull, 10, TimeUnit.MINUTES);
  }
}
