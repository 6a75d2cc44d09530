package dev.chandler.addons;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.addons.helm.AddonGateways;
import dev.chandler.addons.helm.ReleaseHistory;
import dev.chandler.addons.helm.ReleaseId;
import dev.chandler.addons.kubernetes.Kube;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.api.Api;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Settles, before anything is made, whether the release's name and namespace may be the Addon's.
 * All that needs a person's leave for that is in its one plan.
 */
record ClaimStep(AddonGateways gateways, ResolvedAddon resolved) implements Step {
  private static final String CLAIM = "claim";

  /** Where it is, and whether it has closed the namespace. */
  private record Claim(ReleaseId place, boolean labelled, boolean fenced) {}

  private Claim wanted() {
    return new Claim(resolved.place(), resolved.keepsNamespace(), resolved.network().isPresent());
  }

  @Override
  public String fingerprint() {
    return Json.digest(List.of(wanted(), resolved.spec().adopts()));
  }

  @Override
  public Plan plan(StepContext context) {
    var kube = gateways.kube();
    var last = context.stored(CLAIM).map(it -> Json.read(it, Claim.class));
    last.map(Claim::place)
        .filter(it -> !it.equals(resolved.place()))
        .ifPresent(it -> requireEmpty(it, kube));
    var history = new ReleaseHistory(kube, resolved.place());
    var adopts = history.exists() && !history.isOwnedBy(resolved.name());
    if (adopts && context.adoption() != Adoption.ALLOWED) {
      throw history.notOurs();
    }
    var actions = new ArrayList<Action>();
    if (adopts) {
      actions.add(new Action(Action.Verb.ADOPT, "release " + resolved.place(), false, List.of()));
    }
    if (closesOthersIn(
        kube, last.filter(it -> it.place().namespace().equals(resolved.namespace())))) {
      actions.add(
          new Action(
              Action.Verb.RESTRICT,
              "namespace " + resolved.namespace() + ", which already has pods",
              false,
              List.of()));
    }
    tenant(kube)
        .map(
            it ->
                "namespace "
                    + resolved.namespace()
                    + ", whose users would gain the add-on's permissions (see "
                    + it
                    + ")")
        .ifPresent(it -> actions.add(new Action(Action.Verb.ADOPT, it, false, List.of())));
    return Plan.of(
        actions,
        () -> {
          if (adopts) {
            history.giveTo(resolved.name());
          }
          context.store(CLAIM, Json.write(wanted()));
          return Outputs.NONE;
        });
  }

  /** Default-deny, Pod Security's labels and kiam's annotation each bear on every pod there. */
  private boolean closesOthersIn(Kube kube, Optional<Claim> last) {
    var namespace = kube.get(ObjectId.namespace(resolved.namespace()));
    if (resolved.keepsNamespace()) {
      namespace.ifPresent(it -> NamespaceStep.requireFree(it, resolved, kube));
    } else if (namespace.isEmpty()) {
      throw Failure.inProgress(
          "Waiting for namespace "
              + resolved.namespace()
              + ", which spec.createNamespace leaves to someone else");
    }
    var isOurs =
        namespace.filter(it -> NamespaceStep.keeperOf(it).equals(resolved.name())).isPresent();
    var closes =
        (wanted().labelled() && last.filter(Claim::labelled).isEmpty())
            || (wanted().fenced() && last.filter(Claim::fenced).isEmpty());
    return closes
        && !isOurs
        && kube.list("v1", "Pod", resolved.namespace(), "").stream().anyMatch(ClaimStep::isLive);
  }

  /** Those that an uninstall or a hook has left are not. */
  private static boolean isLive(JsonNode pod) {
    return !pod.path("metadata").has("deletionTimestamp")
        && !Set.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText());
  }

  /**
   * A sign that the namespace is someone's, who may have made it first on purpose. Accounts grant
   * IAM rights by the label that it is about to get.
   */
  private Optional<String> tenant(Kube kube) {
    return kube.get(ObjectId.namespace(resolved.namespace()))
        .filter(
            it -> resolved.keepsNamespace() && !NamespaceStep.keeperOf(it).equals(resolved.name()))
        .flatMap(
            _ ->
                first(kube, "rbac.authorization.k8s.io/v1", "RoleBinding")
                    .or(() -> first(kube, Api.API_VERSION, "Identity")));
  }

  private Optional<String> first(Kube kube, String apiVersion, String kind) {
    return kube.list(apiVersion, kind, resolved.namespace(), "").stream()
        .findFirst()
        .map(it -> kind + " " + it.at("/metadata/name").asText());
  }

  /** A release cannot move, and a second one would leave the first's data behind. */
  private void requireEmpty(ReleaseId former, Kube kube) {
    if (new ReleaseHistory(kube, former).isOwnedBy(resolved.name())) {
      throw Failure.invalid(
          former.namespace().equals(resolved.namespace()) ? "spec.releaseName" : "spec.namespace",
          "is fixed while release " + former + " is installed",
          "Undo the edit, or uninstall it first with spec.enabled false.");
    }
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
