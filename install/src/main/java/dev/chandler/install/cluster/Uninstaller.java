package dev.chandler.install.cluster;

import com.google.common.collect.Lists;
import dev.chandler.api.Api;
import dev.chandler.install.InstallValues;
import dev.chandler.install.Release;
import dev.chandler.install.WiringPolicy;
import dev.chandler.install.rollout.Wait;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodWiring;
import dev.chandler.reconciler.ObjectReconciler;
import dev.chandler.sdk.ResourceType;
import dev.chandler.sdk.watch.Finalizers;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.ValidatingAdmissionPolicyBinding;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Removes Chandler from a cluster. Each step can be repeated, so running it again finishes an
 * interrupted uninstall.
 */
public record Uninstaller(InstalledChandler site, Wait waiting) {
  public void uninstall() {
    removeWebhook();
    say("Removed the webhook, so no pod is refused or gated from now on");
    stopOperators();
    // An operator pod that started in the meantime will have registered the webhook again.
    removeWebhook();
    Lists.reverse(site.removable(new Release(Release.currentVersion(), InstallValues.DEFAULT)))
        .forEach(it -> site.client().resource(it).delete());
    say("Removed the operators and their permissions");
    halfDeleted()
        .forEach(
            it ->
                say(
                    it
                        + " was being deleted, and now goes. Its Ledger and what is left of it in the cloud stay: see chandler status --retained -A"));
    say("Took the finalizer off " + releaseObjects() + " objects");
    gatedPods()
        .forEach(
            it ->
                say(
                    ObjectKey.of(it)
                        + " is left gated. Install again, or delete it: its replacement starts with no bindings"));
    say(
        """
        Kept: every cloud resource and Helm release, the CRDs with your objects and their Secrets, and namespace %s with the Ledgers and their key.
        Credentials that are delivered in Secrets are no longer renewed, and new pods are not wired."""
            .formatted(Api.NAMESPACE));
  }

  private void removeWebhook() {
    site.client()
        .resources(ValidatingAdmissionPolicyBinding.class)
        .withName(WiringPolicy.NAME)
        .delete();
    site.client().resources(MutatingWebhookConfiguration.class).withName(Api.OPERATOR).delete();
  }

  /**
   * Stops the operators while they still have their permissions, so that runs in flight can save
   * their state.
   */
  private void stopOperators() {
    site.deployments().forEach(it -> site.client().resource(it).delete());
    waiting.until(
        () ->
            Optional.of(site.pods().size())
                .filter(it -> it > 0)
                .map(it -> it + " of the operator's pods are stopping"));
  }

  private List<ObjectKey> halfDeleted() {
    return AllKinds.OFFLINE.stream()
        .filter(kind -> site.client().supports(kind.objectType()))
        .<HasMetadata>flatMap(
            kind ->
                site
                    .client()
                    .resources(kind.objectType())
                    .inAnyNamespace()
                    .list()
                    .getItems()
                    .stream())
        .filter(it -> it.isMarkedForDeletion() && it.hasFinalizer(ObjectReconciler.FINALIZER))
        .map(ObjectKey::of)
        .toList();
  }

  private int releaseObjects() {
    return AllKinds.OFFLINE.stream()
        .map(
            kind ->
                new Finalizers(
                    site.client(), ResourceType.of(kind.objectType()), ObjectReconciler.FINALIZER))
        .mapToInt(Finalizers::releaseAll)
        .sum();
  }

  private Stream<Pod> gatedPods() {
    return site
        .client()
        .pods()
        .inAnyNamespace()
        .withField("status.phase", "Pending")
        .list()
        .getItems()
        .stream()
        .filter(
            pod ->
                pod.getSpec().getSchedulingGates().stream()
                    .anyMatch(it -> it.getName().equals(PodWiring.GATE)));
  }

  private void say(String line) {
    waiting.out().println(line);
  }
}
