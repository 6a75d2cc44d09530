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
 * Tests a policy module with no cluster, by running the module's real dispatch code as the API
 * server would call it:
 *
 * <pre>{@code
 * var tester = ModuleTester.of(new TeamLabels());
 * tester.create("{apiVersion: v1, kind: Pod, metadata: {name: p}}").assertDenied("team label");
 * }</pre>
 *
 * An object may be given as a fabric8 model, a JSON tree, or YAML or JSON text. The tester fills in
 * the namespace, but none of the API server's other defaults. Stores are kept in memory: see {@link
 * Capability#store}.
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

  /** Returns a tester for a module, with the module's settings and hooks. */
  public static ModuleTester of(CapabilityModule module) {
    return new ModuleTester(module);
  }

  /** Returns a tester for a module that has only these capabilities, and default settings. */
  public static ModuleTester of(Capability... capabilities) {
    return of(CapabilityModule.of("test", capabilities));
  }

  /** Sends later requests as this user, who is a member of these groups. */
  public ModuleTester as(String name, String... memberships) {
    user = name;
    groups = List.of(memberships);
    return this;
  }

  /** Sets the namespace for later objects that have none. The default is {@code default}. */
  public ModuleTester inNamespace(String namespace) {
    defaultNamespace = namespace;
    return this;
  }

  /** Sets whether later requests are dry runs. */
  public ModuleTester dryRun(boolean whether) {
    dryRun = whether;
    return this;
  }

  /** Gives the callbacks a clock and a cluster, such as the sandbox or fabric8's mock server. */
  public ModuleTester connect(KubernetesClient client, InstantSource clock) {
    module.capabilities().forEach(it -> it.connect(client, clock));
    return this;
  }

  /** Sends a new object through the mutations, and then the validations. */
  public Outcome create(Object object) {
    return admit(Operation.CREATE, tree(object), null);
  }

  /**
   * Sends an update through the mutations, and then the validations. An update that adds an
   * ephemeral container to a pod is sent as {@code kubectl debug} would send it.
   */
  public Outcome update(Object stored, Object object) {
    var old = tree(stored);
    var now = tree(object);
    var debugged =
        now.at("/spec/ephemeralContainers").size() > old.at("/spec/ephemeralContainers").size();
    return admit(debugged ? Operation.DEBUG : Operation.UPDATE, now, old);
  }

  /**
   * Sends a request to delete an object. This calls no finalizers: use {@link #mayGo} for those.
   */
  public Outcome delete(Object stored) {
    var old = tree(stored);
    return admit(Operation.DELETE, old, old);
  }

  /**
   * Calls each {@code watch} and {@code reconcile} action that matches the object, on this thread.
   * Returns the names of the rules that were called.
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

  /**
   * Calls each {@code finalize} action that matches the object. Returns whether all of them allow
   * the deletion to complete.
   */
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
   * Returns why a watching binding would not be called for this event, or empty if it would be.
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
    // The second round of mutations is a dry run, so that it leaves no trace in a store.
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
   * Returns the object as the API server would send it: with a namespace if its type is namespaced,
   * and with {@code stringData} moved into {@code data}.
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
   * Runs the work that was registered with {@code startAfter} and {@code onReady}, once. The first
   * request, observed change, finalization or schedule run also does this, so calling this method
   * is optional.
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
