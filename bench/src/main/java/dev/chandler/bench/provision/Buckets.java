package dev.chandler.bench.provision;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Verify;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.Bucket;
import dev.chandler.api.Status;
import dev.chandler.bench.measure.BenchmarkSandbox;
import dev.chandler.bench.measure.Meter;
import dev.chandler.core.Json;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.operator.cluster.OnChange;
import dev.chandler.operator.ledger.ClusterLedgers;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.tofu.Stack;
import dev.chandler.tofu.StackStep;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/**
 * A set of Buckets with default settings, in their own namespace. Unless noted otherwise, a method
 * returns only when the operator has done the requested work.
 */
final class Buckets implements AutoCloseable {
  private static final int REQUESTS_AT_ONCE = 8;
  private static final Duration TIMEOUT = Duration.ofMinutes(10);

  private final KubernetesClient client;
  private final String namespace;
  private final List<String> names;
  private final Map<String, Map<String, String>> tags = new HashMap<>();
  private final Map<String, Bucket> seen = new ConcurrentHashMap<>();
  private final Semaphore news = new Semaphore(0);
  private final SharedIndexInformer<Bucket> informer;

  Buckets(KubernetesClient client, String namespace, int count) {
    this.client = client;
    this.namespace = namespace;
    this.names = IntStream.range(0, count).mapToObj(i -> "b" + i).toList();
    client
        .resource(
            new NamespaceBuilder().withNewMetadata().withName(namespace).endMetadata().build())
        .create();
    informer =
        client
            .resources(Bucket.class)
            .inNamespace(namespace)
            .inform(
                new OnChange<>(
                    it -> {
                      seen.put(it.getMetadata().getName(), it);
                      news.release();
                    }));
  }

  /** Returns the stack of each Bucket's current desired spec, in order. */
  List<Stack> stacks(BenchmarkSandbox benchSandbox) {
    var stacks = Stacks.of(names.stream().map(this::manifest).toList(), benchSandbox);
    return names.stream()
        .map(it -> requireNonNull(stacks.get(namespace + ".bucket." + it)))
        .toList();
  }

  /** Returns the OpenTofu state that the operator stores for each Bucket, in order. */
  List<String> states() {
    var ledgers = ClusterLedgers.asAdministrator(client);
    return names.stream()
        .map(it -> ledgers.address(new ObjectKey("Bucket", namespace, it), Keys.DEFAULT_ACCOUNT))
        .map(it -> ledgers.open(it).entry())
        .map(it -> it.stored(it.stages().keySet().iterator().next(), StackStep.STATE).orElseThrow())
        .toList();
  }

  int count() {
    return names.size();
  }

  void create() throws InterruptedException {
    declare(0, count());
    awaitCreated(0, count());
  }

  /** Creates a range of the Buckets in the API server, without waiting for the operator. */
  void declare(int from, int to) {
    forEach(
        names.subList(from, to),
        name -> client.resource(manifest(name).document().tree().toString()).create());
  }

  void awaitCreated(int from, int to) throws InterruptedException {
    await(names.subList(from, to), it -> it.currently(Status.READY));
    Verify.verify(haveSecrets(from, to), "A Ready Bucket has no Secret");
  }

  boolean haveSecrets(int from, int to) {
    var secrets =
        client.secrets().inNamespace(namespace).list().getItems().stream()
            .map(it -> it.getMetadata().getName())
            .collect(toSet());
    return names.subList(from, to).stream()
        .allMatch(it -> secrets.contains(Api.filesSecret("Bucket", it)));
  }

  void deleteSecrets() {
    client.secrets().inNamespace(namespace).delete();
  }

  /** Changes one Bucket's desired tags locally. The change is sent only by {@link #submit}. */
  void retag(int index, String value) {
    tags.put(names.get(index), Map.of("round", value));
  }

  void submit(int index) throws InterruptedException {
    var name = names.get(index);
    var generation = patch(name, manifest(name).document().tree()).getMetadata().getGeneration();
    await(
        List.of(name),
        it -> it.getMetadata().getGeneration().equals(generation) && it.currently(Status.READY));
  }

  /** Requests a drift check of every Bucket, and waits for all the checks. */
  void check() throws IOException, InterruptedException {
    requestChecks(count()).run();
  }

  /**
   * Requests a drift check of the first {@code number} Buckets, and returns work that waits for the
   * checks. The request and its acknowledgement are two extra writes that a scheduled check does
   * not make.
   */
  Meter.Work requestChecks(int number) {
    var which = names.subList(0, number);
    var request = UUID.randomUUID().toString();
    var ask = Map.of("metadata", Map.of("annotations", Map.of(Annotations.RECONCILE, request)));
    forEach(which, name -> patch(name, ask));
    return () ->
        await(
            which,
            it -> request.equals(it.status().lastHandledReconcile()) && it.currently(Status.READY));
  }

  private Manifest manifest(String name) {
    return Stacks.manifest(
        "Bucket", namespace, name, Map.of("tags", tags.getOrDefault(name, Map.of())));
  }

  private Bucket patch(String name, Object patch) {
    return client
        .resources(Bucket.class)
        .inNamespace(namespace)
        .withName(name)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(patch));
  }

  private static void forEach(List<String> which, Function<String, HasMetadata> request) {
    which.stream().gather(Gatherers.mapConcurrent(REQUESTS_AT_ONCE, request)).forEach(_ -> {});
  }

  private void await(List<String> which, Predicate<Bucket> done) throws InterruptedException {
    for (var name : which) {
      for (var bucket = seen.get(name);
          bucket == null || !done.test(bucket);
          bucket = seen.get(name)) {
        if (bucket != null && bucket.currently(Status.STALLED)) {
          throw new IllegalStateException(name + " has stalled: " + bucket.status().conditions());
        }
        Verify.verify(
            news.tryAcquire(TIMEOUT.toSeconds(), TimeUnit.SECONDS), "No news of %s", name);
      }
    }
  }

  @Override
  public void close() {
    informer.close();
  }
}
