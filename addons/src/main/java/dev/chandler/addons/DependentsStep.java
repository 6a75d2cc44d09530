package dev.chandler.addons;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.api.Api;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;

/** Delays uninstalling a disabled Addon while other installed Addons depend on it. */
record DependentsStep(AddonGateways gateways, String addon) implements ProofStep {
  @Override
  public String fingerprint() {
    return "dependents";
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var dependents =
        gateways.kube().list(Api.API_VERSION, "Addon", "", "").stream()
            .filter(this::isDependent)
            .map(it -> it.at("/metadata/name").asText())
            .toList();
    return dependents.isEmpty()
        ? new Progress.Done(Outputs.NONE)
        : new Progress.Waiting(
            Reason.InUse,
            "It is uninstalled once no Addon depends on it. These still do: "
                + String.join(", ", dependents),
            context.backoff().nextAttempt(),
            null);
  }

  private boolean isDependent(JsonNode other) {
    return other.path("status").has("release")
        && other.at("/spec/dependsOn").valueStream().anyMatch(it -> it.asText().equals(addon));
  }
}
