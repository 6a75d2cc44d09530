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
 * Decides, before anything is created, whether the Addon may take the release's name and namespace.
 * Everything that needs an approval for that is in this step's single plan.
 */
record ClaimStep(AddonGateways gateways, ResolvedAddon resolved) implements Step {
  private static final String CLAIM = "claim";

  /**
   * Where the release is, and whether the Addon has restricted the namespace with labels or with
   * network policies.
   */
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

  /**
   * Whether the Addon would newly restrict pods that already run in the namespace. The default-deny
   * policy, the Pod Security labels and kiam's annotation each affect every pod there.
   */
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

  /**
   * Terminating and finished pods, such as those that an uninstall or a hook leaves behind, are not
   * live.
   */
  private static boolean isLive(JsonNode pod) {
    return !pod.path("metadata").has("deletionTimestamp")
        && !Set.of("Succeeded", "Failed").contains(pod.at("/status/phase").asText());
  }

  /**
   * Returns a RoleBinding or an Identity which shows that someone else uses the namespace. They may
   * have created the namespace first on purpose, because Accounts grant IAM permissions by the
   * label that it is about to get.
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

  /**
   * Fails if the release is still installed at its former location. A release cannot move, and a
   * second release would leave the first one's data behind.
   */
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
