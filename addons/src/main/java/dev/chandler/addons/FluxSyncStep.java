package dev.chandler.addons;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.Health;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.addons.kubernetes.ObjectsStep;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Maintains Flux's GitRepository and Kustomization. The wrapped step has both objects, in that
 * order, or neither.
 */
record FluxSyncStep(ObjectsStep step) implements Step {
  @Override
  public String fingerprint() {
    return step.fingerprint();
  }

  @Override
  public Plan plan(StepContext context) {
    var plan = step.plan(context);
    if (step.objects().isEmpty() || !mayPrune(step.kubes().get())) {
      return plan;
    }
    var actions = new ArrayList<>(plan.change().actions());
    actions.add(DataLoss.deleting("whatever Flux has synced and the repository then lacks"));
    return Plan.of(actions, plan::apply);
  }

  /**
   * Whether this change could make Flux prune objects. Flux deletes everything that it no longer
   * finds in the repository, so a mistyped path could empty the cluster.
   */
  private boolean mayPrune(Kube kube) {
    var source = step.objects().getFirst();
    var sync = step.objects().getLast();
    var live = kube.get(ObjectId.of(sync)).orElse(null);
    return live != null
        && !live.at("/status/inventory/entries").isEmpty()
        && sync.at("/spec/prune").asBoolean()
        && (differ(live, sync, "/spec/path", "/spec/prune", "/spec/sourceRef/name")
            || kube.get(ObjectId.of(source))
                .filter(it -> differ(it, source, "/spec/url", "/spec/ref/branch"))
                .isPresent());
  }

  private static boolean differ(JsonNode live, JsonNode wanted, String... fields) {
    return Stream.of(fields).anyMatch(it -> !live.at(it).equals(wanted.at(it)));
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return step.planRemoval(context);
  }

  /**
   * Waits for the GitRepository, but not for the Kustomization. The repository's objects may need
   * Addons that depend on this one, so this Addon must become Ready first.
   */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    if (step.objects().isEmpty()) {
      return new Progress.Done(Outputs.NONE);
    }
    var health = new Health(step.kubes().get(), false);
    var trouble = health.trouble(ObjectId.of(step.objects().getFirst()));
    if (trouble.isPresent()) {
      return context.backoff().waitWithoutDeadline("Waiting for " + trouble.get());
    }
    var sync = ObjectId.of(step.objects().getLast());
    return new Progress.Done(
        health.isSilent(sync) || health.trouble(sync).isPresent()
            ? new Outputs(
                Map.of("note/sync", "Flux had not applied " + sync + " at the last check."))
            : Outputs.NONE);
  }
}
