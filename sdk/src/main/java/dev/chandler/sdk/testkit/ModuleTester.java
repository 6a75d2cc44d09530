package dev.chandler.sdk.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Action;
import dev.chandler.sdk.Binding;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.Change;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Operation;
import dev.chandler.sdk.Phase;
import dev.chandler.sdk.Request;
import dev.chandler.sdk.Verdict;
import dev.chandler.sdk.admission.Admission;
import dev.chandler.sdk.admission.Review;
import dev.chandler.sdk.watch.LeaderTasks;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a module's own dispatch, as the API server would call it:
 *
 * <pre>{@code
 * var tester = ModuleTester.of(new TeamLabels());
 * tester.create("{apiVersion: v1, kind: Pod, metadata: {name: p}}").assertDenied("team label");
 * }</pre>
 *
 * An object is a fabric8 model, a JSON tree, or YAML or JSON text. The API server's defaults are
 * not filled in, but for the namespace. Stores are in memory: see {@link Capability#store}.
 */
public final class ModuleTester {
  private final CapabilityModule module;
  private final List<Admission> admissions;
  private String user = "tester";
  private List<String> groups = List.of("system:authenticated");
  private String defaultNamespace = "default";
  private boolean dryRun;
  private boolean started;

  private ModuleTester(CapabilityModule module) {
    this.module = module;
    this.admissions = Admission.of(module, module.settings());
  }

  /** Of a module, with its settings and hooks. */
  public static ModuleTester of(CapabilityModule module) {
    return new ModuleTester(module);
  }

  /** Of a module of just these, with default settings. */
  public static ModuleTester of(Capability... capabilities) {
    return of(CapabilityModule.of("test", capabilities));
  }

  /** Later requests come from this user. */
  public ModuleTester as(String name, String... memberships) {
    user = name;
    groups = List.of(memberships);
    return this;
  }

  /** The namespace of later objects that name none. It starts as {@code default}. */
  public ModuleTester inNamespace(String namespace) {
    defaultNamespace = namespace;
    return this;
  }

  /** Whether later requests are dry runs. */
  public ModuleTester dryRun(boolean whether) {
    dryRun = whether;
    return this;
  }

  /** Gives callbacks a cluster, such as the sandbox or fabric8's mock server, and their time. */
  public ModuleTester connect(KubernetesClient client, InstantSource clock) {
    module.capabilities().forEach(it -> it.connect(client, clock));
    return this;
  }

  /** Sends a new object through the mutations, and then the validations. */
  public Outcome create(Object object) {
    return admit(Operation.CREATE, tree(object), null);
  }

  /** One that adds an ephemeral container to a pod is sent as {@code kubectl debug} sends it. */
  public Outcome update(Object stored, Object object) {
    var old = tree(stored);
    var now = tree(object);
    var debugged =
        now.at("/spec/ephemeralContainers").size() > old.at("/spec/ephemeralContainers").size();
    return admit(debugged ? Operation.DEBUG : Operation.UPDATE, now, old);
  }

  /** Asks to delete an object. Finalizers are not called: see {@link #mayGo}. */
  public Outcome delete(Object stored) {
    var old = tree(stored);
    return admit(Operation.DELETE, old, old);
  }

  /**
   * Calls each {@code watch} and {@code reconcile} that matches, on this thread. Returns their
   * names.
   */
  public List<String> observe(Phase phase, Object object) {
    var seen = tree(object);
    var called = new ArrayList<String>();
    for (var binding : matching(phase.operation(), seen)) {
      switch (binding.action()) {
        case Action.Watch(var callback) -> callback.accept(phase, seen);
        case Action.Reconcile(_, var callback) -> callback.accept(phase, seen);
        default -> {
          continue;
        }
      }
      called.add(binding.name());
    }
    return called;
  }

  /** Calls each {@code finalize} that matches. Returns whether all let the object go. */
  public boolean mayGo(Object object) {
    var going = tree(object);
    var verdicts = new ArrayList<Boolean>();
    for (var binding : matching(Operation.CREATE, going)) {
      if (binding.action() instanceof Action.Finalize(var callback)) {
        verdicts.add(callback.test(Phase.MODIFIED, going));
      }
    }
    return !verdicts.contains(false);
  }

  /** Runs the schedules of this name once, on this thread. */
  public void runSchedule(String name) {
    start();
    var found =
        module.capabilities().stream()
            .flatMap(it -> it.schedules().stream())
            .filter(it -> it.name().equals(name))
            .toList();
    if (found.isEmpty()) {
      throw new IllegalArgumentException(module.name() + " has no schedule named " + name);
    }
    found.forEach(it -> it.work().run());
  }

  /**
   * Why a binding that watches would not hear of this, if it would not.
   *
   * @hidden
   */
  public Optional<String> mismatch(Binding binding, Operation operation, Object object) {
    var seen = tree(object);
    return LeaderTasks.mismatch(
        module.settings().watches(), module.bindings(), binding, operation, seen);
  }

  private List<Binding> matching(Operation operation, ObjectNode object) {
    start();
    return LeaderTasks.watching(module).stream()
        .filter(it -> mismatch(it, operation, object).isEmpty())
        .toList();
  }

  private Outcome admit(Operation operation, ObjectNode object, @Nullable ObjectNode old) {
    start();
    var none = Trees.JSON.createArrayNode();
    var mutated = decide(admissions.getFirst(), request(operation, object, old, dryRun), true);
    if (!mutated.verdict().isAllowed()) {
      return new Outcome(mutated.verdict(), object, object, none, none, mutated.steps());
    }
    var result = Trees.of(mutated.object());
    // As a dry run, so that it leaves no trace in a store.
    var again =
        mutated.patch().isEmpty()
            ? none
            : decide(admissions.getFirst(), request(operation, result, old, true), false).patch();
    var validated = decide(admissions.getLast(), request(operation, result, old, dryRun), true);
    var verdict = validated.verdict();
    return new Outcome(
        new Verdict(
            verdict.code(),
            verdict.message(),
            Stream.concat(mutated.verdict().warnings().stream(), verdict.warnings().stream())
                .toList()),
        object,
        result,
        mutated.patch(),
        again,
        Stream.concat(mutated.steps().stream(), validated.steps().stream()).toList());
  }

  private static Decision decide(Admission admission, Request request, boolean reported) {
    var webhook = admission.settings().webhook();
    var review = admission.review(request);
    var task = new FutureTask<>(review::run);
    Thread.ofPlatform().daemon().start(task);
    Decision decision;
    try {
      decision = task.get(Review.timeWithin(webhook.timeout()).toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      decision = review.cutShort();
      task.cancel(true);
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
    for (var hook : reported ? webhook.after() : List.<BiConsumer<Request, Decision>>of()) {
      hook.accept(request, decision);
    }
    return decision;
  }

  private Request request(
      Operation operation, ObjectNode object, @Nullable ObjectNode old, boolean dry) {
    var json =
        Trees.JSON
            .createObjectNode()
            .put("uid", "test")
            .put("operation", operation.verb())
            .put("name", object.at("/metadata/name").asText(""))
            .put("namespace", Change.namespaceOf(object))
            .put("dryRun", dry);
    if (operation == Operation.DEBUG) {
      json.put("subResource", Operation.DEBUG_SUBRESOURCE);
    }
    json.set("object", operation == Operation.DELETE ? null : object);
    json.set("oldObject", old);
    groups.forEach(json.putObject("userInfo").put("username", user).putArray("groups")::add);
    return new Request(json);
  }

  /**
   * As the API server hands it on: in a namespace if its type has them, and with no {@code
   * stringData}.
   */
  private ObjectNode tree(Object object) {
    var tree = object instanceof String text ? Trees.ofYaml(text) : Trees.of(object);
    if (!tree.path("apiVersion").isTextual() || !tree.path("kind").isTextual()) {
      throw new IllegalArgumentException("An object needs its apiVersion and kind");
    }
    var metadata = tree.withObjectProperty("metadata");
    module.bindings().stream()
        .map(it -> it.rule().type())
        .filter(type -> type.describes(tree))
        .findFirst()
        .ifPresent(
            type -> {
              if (!type.isNamespaced()) {
                metadata.remove("namespace");
              } else if (metadata.path("namespace").asText("").isEmpty()) {
                metadata.put("namespace", defaultNamespace);
              }
            });
    if (tree.path("kind").asText().equals("Secret")) {
      for (var entry : tree.path("stringData").properties()) {
        tree.withObjectProperty("data")
            .put(
                entry.getKey(),
                Base64.getEncoder().encodeToString(entry.getValue().asText().getBytes(UTF_8)));
      }
      tree.remove("stringData");
    }
    return tree;
  }

  /**
   * Runs what {@code startAfter} and {@code onReady} declare, once. The first call of any other
   * kind does so too.
   */
  public void start() {
    if (!started) {
      started = true;
      module.settings().pods().preparations().forEach(Runnable::run);
      var meters = new SimpleMeterRegistry();
      module.capabilities().forEach(it -> it.start(meters));
    }
  }
}
