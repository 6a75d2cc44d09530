package dev.chandler.bench.preview;

import com.google.common.base.Stopwatch;
import com.google.common.base.Verify;
import com.google.common.collect.ImmutableMap;
import dev.chandler.api.Bucket;
import dev.chandler.api.Identity;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.Queue;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.util.Map;
import java.util.stream.Gatherers;

/** One preview, which is a namespace with {@code environment.yaml} in it. */
record Environment(Tenant tenant) {
  static final ImmutableMap<Class<? extends HasMetadata>, String> OBJECTS =
      ImmutableMap.of(
          Bucket.class, "uploads",
          Queue.class, "work",
          LogicalDatabase.class, "orders",
          Identity.class, "web",
          Deployment.class, "web");

  void create() {
    tenant.createNamespace(Platform.PREVIEW_LABELS);
    tenant.declare("environment.yaml");
  }

  void awaitReady() {
    OBJECTS.forEach(tenant::awaitReady);
  }

  /** Creates it, and returns the seconds from the first request until each object was Ready. */
  Map<Class<? extends HasMetadata>, Double> time() {
    var watch = Stopwatch.createStarted();
    create();
    return OBJECTS.entrySet().stream()
        .gather(
            Gatherers.mapConcurrent(
                OBJECTS.size(),
                it -> {
                  tenant.awaitReady(it.getKey(), it.getValue());
                  return Map.entry(it.getKey(), watch.elapsed().toMillis() / 1e3);
                }))
        .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Checks that the database has the seed's rows, and then adds objects, messages and rows. */
  void fill(Cloud cloud, Platform platform) {
    var database = tenant.sql("LogicalDatabase", "orders");
    Verify.verify(
        database.run(Platform.CHECKSUM).equals(platform.seed().run(Platform.CHECKSUM)),
        "%s does not have the seed's rows",
        tenant.namespace());
    database.run("INSERT INTO orders (item) SELECT 'new' FROM generate_series(1, 100)");
    cloud.fill(tenant);
  }

  void delete() {
    tenant.client().namespaces().withName(tenant.namespace()).delete();
  }

  void awaitObjectsGone() {
    OBJECTS.forEach(tenant::awaitGone);
  }

  /** Kubernetes looks at a terminating namespace only now and then, so this may be much later. */
  void awaitNamespaceGone() {
    tenant.awaitGone(Namespace.class, tenant.namespace());
  }
}
