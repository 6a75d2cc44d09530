package dev.chandler.sdk.admission;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Action;
import dev.chandler.sdk.Binding;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Decision.Result;
import dev.chandler.sdk.Decision.Step;
import dev.chandler.sdk.Exemptions;
import dev.chandler.sdk.OnError;
import dev.chandler.sdk.Operation;
import dev.chandler.sdk.Refusal;
import dev.chandler.sdk.Request;
import dev.chandler.sdk.Store;
import dev.chandler.sdk.Verdict;
import dev.chandler.sdk.json.Patch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides one request. Callbacks run outside this object's lock, and a callback's result is applied
 * only when it returns. So {@link #cutShort} can answer from another thread, and the answer never
 * includes a partial edit.
 */
public final class Review {
  private static final String HOOK = "beforeEach";
  private static final int INTERNAL_ERROR = 500;
  private static final int TIMED_OUT = 504;

  private final Admission admission;
  private final Request request;
  private final List<Step> steps = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<Verdict> denials = new ArrayList<>();
  private final List<String> passedOver = new ArrayList<>();
  private volatile JsonNode object;
  private volatile String running = HOOK;
  private @Nullable Decision decision;

  /** What one callback did. */
  private record Effect(Result result, JsonNode object, Verdict verdict) {}

  Review(Admission admission, Request request) {
    this.admission = admission;
    this.request = request;
    this.object = request.object();
  }

  /**
   * Returns how long callbacks may take: four fifths of the API server's timeout, which leaves time
   * to answer.
   */
  public static Duration timeWithin(Duration timeout) {
    return Duration.ofMillis(timeout.toMillis() * 4 / 5);
  }

  /** Runs the hooks and bindings, on this thread. */
  public Decision run() {
    return request.isDryRun() ? Store.withoutWrites(this::runAll) : runAll();
  }

  /** Returns the decision after a timeout. A callback that has not returned counts as failed. */
  public synchronized Decision cutShort() {
    if (decision == null) {
      steps.add(new Step(running, Result.OVERRAN, ""));
      fail(TIMED_OUT, running + " ran out of time");
    }
    return conclude();
  }

  private Decision runAll() {
    var exempt = reason(admission.settings().webhook().exemptions()).or(this::ownFinalizing);
    if (exempt.isEmpty()) {
      admission.settings().webhook().before().forEach(hook -> before(() -> hook.accept(request)));
    }
    for (var binding : admission.bindings()) {
      if (isOver()) {
        break;
      }
      exempt
          .or(() -> mismatch(binding))
          .ifPresentOrElse(
              why -> skip(binding, why), () -> attempt(binding.name(), () -> call(binding)));
    }
    return conclude();
  }

  private Optional<String> reason(Exemptions exemptions) {
    return exemptions.reason(request.operation(), request.namespace(), request.object());
  }

  /**
   * Exempts the module's changes to its own finalizers. Otherwise the module could never remove its
   * finalizer from an object that breaks its policy.
   */
  private Optional<String> ownFinalizing() {
    var module = admission.module();
    return request
        .oldObject()
        .filter(
            _ ->
                request
                    .user()
                    .equals(
                        "system:serviceaccount:"
                            + Exemptions.MODULE_PREFIX
                            + module
                            + ":"
                            + module))
        .filter(old -> !ownFinalizers(old).equals(ownFinalizers(request.object())))
        .map(_ -> "the module is setting its own finalizer");
  }

  private List<String> ownFinalizers(JsonNode of) {
    return of.at("/metadata/finalizers")
        .valueStream()
        .map(JsonNode::asText)
        .filter(it -> it.startsWith(Binding.finalizerPrefix(admission.module())))
        .toList();
  }

  private Optional<String> mismatch(Binding binding) {
    var mismatch = binding.rule().mismatch(request.operation(), request.namespace(), object);
    // Add no finalizer to an object that watches ignore, since nothing would ever remove it.
    return binding.action() instanceof Action.Finalize
        ? mismatch.or(() -> reason(admission.settings().watches().exemptions()))
        : mismatch;
  }

  private void before(Runnable hook) {
    attempt(
        HOOK,
        () -> {
          hook.run();
          return new Effect(Result.UNCHANGED, object, Verdict.approve());
        });
  }

  private Effect call(Binding binding) {
    return switch (binding.action()) {
      case Action.Mutate(var callback) -> {
        var edited = callback.apply(request, object);
        yield edit(edited.object(), edited.warnings());
      }
      case Action.Finalize _ -> edit(withFinalizer(binding), List.of());
      case Action.Validate(var callback) -> {
        var verdict = callback.apply(request);
        yield new Effect(verdict.isAllowed() ? Result.APPROVED : Result.DENIED, object, verdict);
      }
      case Action.Watch _, Action.Reconcile _ -> throw new IllegalStateException(binding.name());
    };
  }

  private Effect edit(JsonNode edited, List<String> said) {
    // A patch on a delete fails the request, whatever the failure policy.
    var kept = request.operation() == Operation.DELETE ? object : sparingDebuggers(edited);
    var approval = Verdict.approve();
    return new Effect(
        kept.equals(object) ? Result.UNCHANGED : Result.CHANGED,
        kept,
        said.isEmpty() ? approval : new Verdict(approval.code(), "", said));
  }

  /**
   * Undoes edits to the ephemeral containers that a pod already has, since the API server refuses
   * any change to those.
   */
  private JsonNode sparingDebuggers(JsonNode edited) {
    var stored = request.json().path("oldObject").path("spec").path("ephemeralContainers");
    if (stored.isEmpty()
        || edited.equals(object)
        || !(edited.path("spec").path("ephemeralContainers") instanceof ArrayNode list)) {
      return edited;
    }
    for (int i = 0; i < list.size(); i++) {
      for (var old : stored) {
        if (old.path("name").equals(list.get(i).path("name"))) {
          list.set(i, old.deepCopy());
        }
      }
    }
    return edited;
  }

  private JsonNode withFinalizer(Binding binding) {
    if (binding.holds(object)) {
      return object;
    }
    ObjectNode copy = object.deepCopy();
    copy.withObjectProperty("metadata").withArrayProperty("finalizers").add(binding.finalizer());
    return copy;
  }

  private void attempt(String name, Supplier<Effect> callback) {
    running = name;
    try {
      accept(name, callback.get());
    } catch (Refusal refusal) {
      accept(
          name,
          new Effect(Result.DENIED, object, Verdict.deny(String.valueOf(refusal.getMessage()))));
    } catch (Throwable failure) {
      // Catch Errors too: a missing class or a stack overflow should fail only that one rule.
      failed(name, failure);
    }
  }

  private synchronized void accept(String name, Effect effect) {
    if (decision == null) {
      object = effect.object();
      warnings.addAll(effect.verdict().warnings());
      steps.add(new Step(name, effect.result(), effect.verdict().message()));
      if (!effect.verdict().isAllowed()) {
        denials.add(effect.verdict());
      }
    }
  }

  private synchronized void failed(String name, Throwable failure) {
    if (decision == null) {
      steps.add(new Step(name, Result.FAILED, "", Optional.of(failure)));
      fail(INTERNAL_ERROR, name + " failed; its log says why");
    }
  }

  private synchronized void skip(Binding binding, String why) {
    steps.add(new Step(binding.name(), Result.SKIPPED, why));
  }

  private void fail(int code, String message) {
    var onError = admission.settings().webhook().onErrorIn(request.namespace());
    if (admission.stage() == Stage.VALIDATE || onError == OnError.REJECT) {
      denials.add(Verdict.deny(code, message));
      return;
    }
    warnings.add(message);
    if (onError == OnError.AUDIT) {
      passedOver.add(message);
    }
  }

  /**
   * Whether to skip the remaining bindings. A denial stops the mutations, but all validations run,
   * so that the sender sees every problem at once.
   */
  private synchronized boolean isOver() {
    return decision != null || (admission.stage() == Stage.MUTATE && !denials.isEmpty());
  }

  private synchronized Decision conclude() {
    if (decision == null) {
      var allowed = denials.isEmpty();
      var verdict =
          new Verdict(
              allowed ? Verdict.approve().code() : denials.getFirst().code(),
              denials.stream().map(Verdict::message).collect(joining("; ")),
              warnings);
      decision =
          new Decision(
              verdict,
              allowed ? object : request.object(),
              allowed && admission.stage() == Stage.MUTATE
                  ? Patch.between(request.object(), object)
                  : Trees.JSON.createArrayNode(),
              passedOver.isEmpty() ? Map.of() : Map.of("failed", String.join("; ", passedOver)),
              List.copyOf(steps));
    }
    return decision;
  }
}
