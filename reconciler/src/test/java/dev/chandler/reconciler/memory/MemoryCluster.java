package dev.chandler.reconciler.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Comparators;
import dev.chandler.api.Annotations;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CleanupRequest;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.SecretOptions;
import dev.chandler.api.Status;
import dev.chandler.core.Address;
import dev.chandler.core.Backoff;
import dev.chandler.core.Installation;
import dev.chandler.core.Json;
import dev.chandler.core.NameRegistry;
import dev.chandler.core.Reason;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.Cleanup;
import dev.chandler.reconciler.Environment;
import dev.chandler.reconciler.Preview;
import dev.chandler.reconciler.cluster.Consumers;
import dev.chandler.reconciler.cluster.EventRecorder;
import dev.chandler.reconciler.history.Histories;
import dev.chandler.reconciler.history.History;
import dev.chandler.reconciler.history.HistoryExpiry;
import dev.chandler.reconciler.ledger.Ledgers;
import dev.chandler.reconciler.quota.Tallies;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * A cluster in memory, with an operator in it, as a test drives it. Nothing happens between calls:
 * the operator works only in {@link #settle}, {@link #pass} and {@link #reconcile}.
 *
 * <p>Objects are named as {@code Kind/name}, or as {@code Kind/namespace/name} outside namespace
 * shop.
 */
public final class MemoryCluster implements Consumers, EventRecorder {
  public static final String NAMESPACE = "shop";
  public static final Duration DRIFT_INTERVAL = Duration.ofMinutes(10);

  /**
   * An Account that admits the namespaces with the label {@code admitted}, and lets them adopt
   * anything.
   */
  public static final String ACCOUNT =
      "region: eu-west-1, namespaces: {matchLabels: {admitted: 'yes'}}, adoptable: [{name: '*', namespaces: {}}]";

  /** More reconciles than this with no time passing are a busy loop. */
  private static final int MOST_RECONCILES_AT_ONCE = 500;

  public final World world;
  public final String id;
  public final MemoryLedgerStore ledgerStore;
  public final Ledgers ledgers;
  public final MemoryTallyStore tallyStore;
  public final MemoryHistoryStore historyStore;
  public final Histories histories;
  public final List<HistoryEntry> audit = new ArrayList<>();

  /** Each Event, as {@code Kind/name reason: message}. */
  public final List<String> events = new ArrayList<>();

  /** For each object that has running pods: the content of its Secret when they started. */
  public final Map<ObjectKey, Map<String, String>> pods = new HashMap<>();

  private final MemoryApiServer api;
  private final Environment environment;
  private MemoryOperator operator;
  private int namespaceVersion;

  /** An empty cluster. */
  public MemoryCluster(World world) {
    this.world = world;
    this.id = world.newUid();
    this.ledgerStore = new MemoryLedgerStore(world.faults);
    this.ledgers =
        new Ledgers(new Installation("test", id, world.key), ledgerStore, world.remoteStore);
    this.historyStore = new MemoryHistoryStore(world.faults);
    this.histories = new Histories(historyStore, world.key, world::now, audit::add);
    this.api = new MemoryApiServer(world, (key, byUser) -> operator.changed(key, byUser));
    this.tallyStore = new MemoryTallyStore(world.faults, key -> operator.changed(key, false));
    this.environment =
        new Environment(
            world.kinds,
            api,
            ledgers,
            NameRegistry.NONE,
            new Tallies(tallyStore, world::now),
            api,
            this,
            this,
            histories,
            world::now);
    restart();
  }

  /** A cluster with the Account default, and the namespace shop that it admits. */
  public static MemoryCluster withAccount() {
    var cluster = new MemoryCluster(new World());
    cluster.createNamespace(NAMESPACE);
    cluster.apply("Account/default", ACCOUNT);
    return cluster;
  }

  /**
   * Another cluster with this one's objects, as a restore of a backup makes it. All UIDs are new,
   * and there is no status.
   */
  public MemoryCluster copy(boolean withLedgers) {
    var copy = new MemoryCluster(world);
    api.namespaces.forEach(
        (name, it) -> {
          copy.createNamespace(name);
          copy.admit(name, !it.getMetadata().getLabels().isEmpty());
        });
    api.all().stream()
        .filter(it -> !it.isMarkedForDeletion())
        .map(ObjectKey::of)
        .forEach(it -> copy.api.apply(it, api.written(it)));
    if (withLedgers) {
      copy.ledgerStore.restore(ledgerStore.backup(), _ -> true);
      api.secrets.forEach(copy.api::setSecret);
    }
    return copy;
  }

  public ObjectKey key(String object) {
    var parts = Splitter.on('/').splitToList(object);
    var namespace =
        !world.kinds.get(parts.getFirst()).isCloud()
            ? ""
            : parts.size() == 3 ? parts.get(1) : NAMESPACE;
    return new ObjectKey(parts.getFirst(), namespace, parts.getLast());
  }

  /**
   * Runs a scenario once for each write that it makes, with that write going wrong in each way.
   *
   * @param arrange prepares a new cluster, and asks for the work
   * @param check is given the cluster once the operator has had a minute to recover
   */
  public static void withAFaultAtEachWrite(
      Consumer<MemoryCluster> arrange, Consumer<MemoryCluster> check) {
    for (var effect : Faults.Effect.values()) {
      for (int goodWrites = 0; ; goodWrites++) {
        var cluster = withAccount();
        arrange.accept(cluster);
        cluster.world.faults.after(goodWrites, effect);
        cluster.pass(Duration.ofMinutes(1));
        try {
          check.accept(cluster);
        } catch (AssertionError e) {
          throw new AssertionError(effect + " after " + goodWrites + " writes", e);
        }
        if (cluster.world.faults.isPending()) {
          assertThat(goodWrites).as("the scenario's writes").isPositive();
          break;
        }
      }
    }
  }

  /** Creates an admitted namespace, in place of any of that name. */
  public void createNamespace(String name) {
    api.namespaces.put(
        name,
        new NamespaceBuilder()
            .withNewMetadata()
            .withName(name)
            .withUid(world.newUid())
            .withCreationTimestamp(world.now().toString())
            .endMetadata()
            .build());
    admit(name, true);
  }

  /** Labels, annotates and deletes namespaces, as an API server records that. */
  public MemoryNamespaces namespaces() {
    return new MemoryNamespaces(
        world, api, name -> operator.changed(new ObjectKey("Namespace", "", name), false));
  }

  public void admit(String namespace, boolean whether) {
    label(namespace, whether ? Map.of("admitted", "yes") : Map.of());
  }

  /** Replaces all the labels of a namespace. */
  public void label(String namespace, Map<String, String> labels) {
    api.namespaces.compute(
        namespace,
        (_, it) ->
            it.edit()
                .editMetadata()
                .withLabels(labels)
                .withResourceVersion(Integer.toString(++namespaceVersion))
                .endMetadata()
                .build());
    operator.changed(new ObjectKey("Namespace", "", namespace), false);
  }

  /**
   * Creates an object, or replaces its spec. The fields are YAML in flow style, without the braces.
   */
  public void apply(String object, String fields) {
    apply(object, yaml(fields));
  }

  public void apply(String object, JsonNode spec) {
    api.apply(key(object), spec);
  }

  /**
   * Applies a spec, and expects the object to become Ready. Returns its resource, if it has one.
   */
  public ScriptedCloud.Resource provision(String object, String fields) {
    apply(object, fields);
    settle();
    assertThat(summary(object)).startsWith(Reason.Proven.name());
    return resource(object);
  }

  public void annotate(String object, String name, String value) {
    api.edit(key(object), it -> it.addToAnnotations(name, value));
  }

  /** Approves the plan that the object's status shows. */
  public void approve(String object) {
    annotate(object, Annotations.APPROVE, status(object).plan().id());
  }

  /** Asks for a drift check, as {@code chandler reconcile} does, and settles. */
  public void check(String object) {
    annotate(object, Annotations.RECONCILE, world.newUid());
    settle();
  }

  public void takeOver() {
    annotate("Account/default", Annotations.TAKEOVER, id);
  }

  /** Makes the later writes this user's. With null, the webhook is down and stamps nothing. */
  public void actAs(String user) {
    api.user = user;
  }

  /** The history that a user of the object's namespace would be shown. */
  public List<HistoryEntry> history(String object) {
    return histories.read(historyOf(key(object))).entries();
  }

  private History.Key historyOf(ObjectKey key) {
    return new History.Key(key, namespaceUid(key.namespace()).orElse(""));
  }

  private Optional<String> namespaceUid(String name) {
    return Optional.ofNullable(api.namespaces.get(name)).map(it -> it.getMetadata().getUid());
  }

  public void sweepHistories() {
    new HistoryExpiry(
            histories,
            it -> api.get(it).isPresent(),
            (name, uid) -> namespaceUid(name).equals(Optional.of(uid)))
        .sweep(Optional.empty());
  }

  /** Deletes an object, and removes its finalizer by hand. */
  public void forceDelete(String object) {
    api.delete(key(object));
    find(object).ifPresent(_ -> api.edit(key(object), it -> it.withFinalizers(List.of())));
  }

  public void delete(String object) {
    if (api.user != null) {
      var uid = find(object).orElseThrow().getMetadata().getUid();
      histories.deleting(historyOf(key(object)), uid, api.user);
    }
    api.delete(key(object));
  }

  /** Deletes a kind's CRD, and with it all its objects. */
  public void deleteCrd(String kind) {
    api.deletedCrds.add(kind);
    api.all().stream().map(ObjectKey::of).filter(it -> it.kind().equals(kind)).forEach(api::delete);
  }

  public void setStatus(String object, Status status) {
    api.setStatus(key(object), status);
  }

  /** Null deletes the Secret. */
  public void setSecret(String name, Map<String, String> content) {
    api.setSecret(ObjectKey.secret(NAMESPACE, name), content);
  }

  /** Starts or replaces the pods that use an object. */
  public void rollPods(String object) {
    pods.put(key(object), secret(object));
  }

  /** Kills the operator, and starts one that remembers nothing. */
  public void restart() {
    world.faults.revive();
    histories.discard(_ -> true);
    operator = new MemoryOperator(world, api, environment);
  }

  public List<ObjectKey> due() {
    return operator.due();
  }

  /** Reconciles one object. If a fault kills the operator, another starts. */
  public void reconcile(ObjectKey key) {
    try {
      operator.reconcile(key);
    } catch (Faults.Killed killed) {
      restart();
    }
  }

  /** Lets the operator do all that it can do with no time passing. */
  public void settle() {
    for (int count = 0; !due().isEmpty(); count++) {
      if (count > MOST_RECONCILES_AT_ONCE) {
        throw new AssertionError("The operator keeps reconciling " + due());
      }
      reconcile(due().getFirst());
    }
  }

  /** Lets time pass, and the operator do all that falls due. */
  public void pass(Duration time) {
    var end = world.now().plus(time);
    do {
      settle();
      retryHistories();
      world.advanceTo(Comparators.min(end, operator.nextTimer().orElse(end)));
    } while (world.now().isBefore(end));
    settle();
  }

  private void retryHistories() {
    try {
      histories.retry();
    } catch (Faults.Killed killed) {
      restart();
    }
  }

  /** Lets time pass while the operator is too busy to act. */
  public void skip(Duration time) {
    world.advanceTo(world.now().plus(time));
  }

  /** Plans one object with this spec; or with null, its removal. */
  public PlanRequest.Result preview(String object, JsonNode spec) {
    return preview(
            NAMESPACE,
            List.of(
                new PlanRequest.Proposal(
                    key(object).kind(), key(object).name(), spec == null ? null : spec.toString())))
        .getFirst();
  }

  public List<PlanRequest.Result> preview(String namespace, List<PlanRequest.Proposal> proposals) {
    var request =
        Json.convert(
            Map.of(
                "metadata", Map.of("namespace", namespace), "spec", Map.of("objects", proposals)),
            PlanRequest.class);
    return new Preview(
            request,
            new MemoryOperator(world, api, environment)
                .reader(new ObjectKey("PlanRequest", namespace, "")),
            environment)
        .results();
  }

  /**
   * Creates a request in the deleted object's namespace. The fields are further ones of its spec.
   */
  public CleanupRequest requestCleanup(
      CleanupRequest.Operation operation, String object, String fields) {
    var key = key(object);
    var spec =
        yaml(fields)
            .put("operation", operation.name())
            .put("kind", key.kind())
            .put("name", key.name());
    var uid = world.newUid();
    var request =
        Json.convert(
            Map.of(
                "metadata",
                Map.of("namespace", key.namespace(), "name", uid, "uid", uid),
                "spec",
                spec),
            CleanupRequest.class);
    request.setMetadata(
        api.admitted(null, request.getMetadata().edit().withGeneration(1L).build()));
    api.cleanupRequests.put(ObjectKey.of(request), request);
    return request;
  }

  /**
   * Makes one attempt at a request, as its controller does. If a fault kills the operator, another
   * starts.
   */
  public void attempt(CleanupRequest request) {
    Consumer<CleanupRequest.Answer> store =
        answer ->
            world.faults.write(
                () -> new KubernetesClientException("The API server did not answer"),
                () -> request.setStatus(answer));
    var reader = new MemoryOperator(world, api, environment).reader(ObjectKey.of(request));
    try {
      store.accept(new Cleanup(request, reader, environment, new Backoff(world::now)).run(store));
    } catch (Faults.Killed killed) {
      restart();
    } catch (KubernetesClientException retried) {
      skip(Duration.ofSeconds(1));
    }
  }

  /** Sends a request, and returns its last answer. */
  public CleanupRequest.Answer cleanUp(
      CleanupRequest.Operation operation, String object, String fields) {
    var request = requestCleanup(operation, object, fields);
    for (int attempts = 0; !request.hasEnded(); attempts++) {
      assertThat(attempts).as("attempts, after %s", request.getStatus()).isLessThan(5);
      attempt(request);
    }
    return request.getStatus();
  }

  public Optional<ChandlerObject<?>> find(String object) {
    return api.get(key(object));
  }

  public JsonNode spec(String object) {
    return api.written(key(object));
  }

  public Status status(String object) {
    return find(object).orElseThrow().status();
  }

  /** The reason and message of the Ready condition. */
  public String summary(String object) {
    return status(object)
        .condition(Status.READY)
        .map(it -> it.reason() + ": " + it.message())
        .orElse("");
  }

  /** Null if the object has no Secret. */
  public Map<String, String> secret(String object) {
    return api.secrets.get(MemoryApiServer.secretOf(key(object)));
  }

  /** The resource that the object's status names; null if there is none. */
  public ScriptedCloud.Resource resource(String object) {
    return world.cloud.resources.get(Strings.nullToEmpty(status(object).name()));
  }

  /** Selects the object's Ledger, for {@link MemoryLedgerStore#restore}. */
  public Predicate<Address> ledgerOf(String object) {
    return it -> new ObjectKey(it.kind(), it.namespace(), it.name()).equals(key(object));
  }

  public static ObjectNode yaml(String fields) {
    return Json.convert(
        new Load(LoadSettings.builder().build()).loadFromString("{" + fields + "}"),
        ObjectNode.class);
  }

  @Override
  public List<ObjectKey> behind(ObjectKey object, SecretOptions options) {
    var isBehind =
        pods.containsKey(object)
            && !pods.get(object).equals(api.secrets.get(MemoryApiServer.secretOf(object)));
    return isBehind ? List.of(new ObjectKey("Deployment", object.namespace(), "app")) : List.of();
  }

  @Override
  public List<ObjectKey> podsUsing(ObjectKey object, List<String> secrets) {
    return pods.containsKey(object)
        ? List.of(new ObjectKey("Pod", object.namespace(), "app"))
        : List.of();
  }

  @Override
  public List<ObjectKey> podsBehind(ObjectKey object, SecretOptions options) {
    return behind(object, options);
  }

  @Override
  public void normal(HasMetadata object, String reason, String message) {
    world.faults.read();
    events.add(
        object.getKind() + "/" + object.getMetadata().getName() + " " + reason + ": " + message);
  }

  @Override
  public void warning(HasMetadata object, String reason, String message) {
    normal(object, reason, message);
  }
}
