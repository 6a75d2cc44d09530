package dev.chandler.addons;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.addons.kubernetes.ObjectsStep;
import dev.chandler.api.AddonRole;
import dev.chandler.api.Delivery;
import dev.chandler.api.Status;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates an Addon's Identities, and waits for the main operator to make them Ready. */
record IdentitiesStep(
    AddonGateways gateways, ResolvedAddon resolved, ClusterFacts facts, List<ObjectNode> identities)
    implements Step {
  /** The placeholder for a role's ARN in a plan that is made before the role exists. */
  private static final String UNKNOWN = "(known once the role exists)";

  /**
   * The step's outputs. The first three describe the role of the Addon's own service account, and
   * appear in the Addon's status.
   */
  private record Made(
      @Nullable String roleArn,
      @Nullable String roleName,
      @Nullable Delivery delivery,
      @Nullable List<ServiceAccountRole> roles) {}

  /** Returns a role for each service account that needs one, based on the outputs so far. */
  List<ServiceAccountRole> roles(Outputs outputs) {
    var made = requireNonNullElse(outputs.as(Made.class).roles(), List.<ServiceAccountRole>of());
    var arn = resolved.role().map(AddonRole::roleArn).orElse(UNKNOWN);
    return resolved.holders().stream()
        .map(AddonRole.Holder::serviceAccount)
        .map(
            name ->
                made.stream()
                    .filter(it -> it.serviceAccount().equals(name))
                    .findFirst()
                    .orElseGet(() -> new ServiceAccountRole(name, arn, facts.delivery())))
        .toList();
  }

  @Override
  public String fingerprint() {
    return objects().fingerprint();
  }

  @Override
  public Plan plan(StepContext context) {
    return objects().plan(context);
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return objects().planRemoval(context);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var kube = gateways.kube();
    var roles = new ArrayList<ServiceAccountRole>();
    for (var wanted : identities) {
      var id = ObjectId.of(wanted);
      var live = kube.get(id).orElseThrow(() -> Failure.temporary(id + " has gone"));
      var status =
          live.has("status") ? Json.convert(live.get("status"), Status.class) : Status.NONE;
      var ready =
          status
              .condition(Status.READY)
              .filter(it -> it.observedGeneration() == live.at("/metadata/generation").asLong());
      if (ready.isPresent() && status.is(Status.STALLED)) {
        return new Progress.Stalled(
            Reason.valueOf(ready.get().reason()),
            id + ": " + ready.get().message(),
            "The Addon goes on once that is Ready.");
      }
      if (ready.isEmpty() || !status.is(Status.READY)) {
        return context
            .backoff()
            .waitWithoutDeadline(
                "Waiting for " + id + ready.map(it -> ": " + it.message()).orElse(""));
      }
      roles.add(
          new ServiceAccountRole(
              wanted.at("/spec/serviceAccount").asText(),
              status.field("roleArn").orElseThrow(),
              Delivery.valueOf(status.field("delivery").orElseThrow())));
    }
    return new Progress.Done(roles.isEmpty() ? Outputs.NONE : Outputs.of(made(roles)));
  }

  private static Made made(List<ServiceAccountRole> roles) {
    var own = roles.getFirst();
    return new Made(
        own.arn(), own.arn().substring(own.arn().lastIndexOf('/') + 1), own.delivery(), roles);
  }

  private ObjectsStep objects() {
    return AddonKind.objects(gateways, resolved, identities);
  }
}
