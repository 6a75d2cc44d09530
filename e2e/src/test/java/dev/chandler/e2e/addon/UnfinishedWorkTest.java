package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Thorough;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A change whose last part fails, after the first has hidden the need for it. */
@ExtendWith(Trial.Fixture.class)
class UnfinishedWorkTest {
  private static final String OVERWRITE = "chandler-overwrite";

  @Test
  void aFailedPostDeleteHookStallsTheDeletionUntilItIsWaived(Trial addon) {
    var spec =
        "deletionPolicy: Delete, helm: {wait: false, noHooks: %s}, values: {objects: [{apiVersion: v1, kind: ConfigMap,"
            + " metadata: {name: Not_Valid, annotations: {helm.sh/hook: post-delete}}}]}";
    addon.install(spec.formatted(false));

    addon.team().object("Addon", addon.name()).delete();

    assertThat(addon.await(Reason.UninstallFailed))
        .contains("Not_Valid", "RFC 1123", "spec.helm.noHooks");
    assertThat(addon.history()).as("Helm has purged its records").isEmpty();

    addon.declare(spec.formatted(true));
    eventually().until(() -> addon.team().object("Addon", addon.name()).get() == null);
  }

  @Test
  void theFieldsOfAnInterruptedOverwriteAreHandedOver(Trial addon) {
    addon.install("helm: {wait: false}");
    setPort(addon, 81, "someone");
    setPort(addon, 80, OVERWRITE);
    assertThat(managers(addon)).contains(OVERWRITE);

    addon.reconcile();

    assertThat(managers(addon)).contains("helm").doesNotContain(OVERWRITE);
    assertThat(addon.history()).containsExactly("deployed");
  }

  @Test
  @Thorough
  void anUpgradeWaitsForTheHandOver(Trial addon) {
    addon.install("");
    setPort(addon, 81, "someone");
    refuseHandOvers(addon);

    addon.declare("values: {greeting: next}");

    assertThat(addon.await(Reason.ClusterRefused)).contains("unnamed");
    assertThat(managers(addon)).contains(OVERWRITE);
    assertThat(addon.history()).containsExactly("deployed");

    addon.kubectl(
        "delete", "validatingadmissionpolicybinding,validatingadmissionpolicy", addon.name());
    eventually().until(() -> !refusesPatches(addon));
    addon.install("values: {greeting: last}");
    assertThat(managers(addon)).doesNotContain(OVERWRITE);
  }

  /** Of an overwrite's calls, only the one that drops its field manager names no manager itself. */
  private static void refuseHandOvers(Trial addon) {
    var policy =
        """
        {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %1$s}, spec: {
         matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}},
          resourceRules: [{apiGroups: [''], apiVersions: [v1], operations: [UPDATE], resources: [services]}]},
         validations: [{expression: 'has(request.options.fieldManager)', message: unnamed}]}}
        """
            .formatted(addon.name());
    var binding =
        """
        {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %1$s},
         spec: {policyName: %1$s, validationActions: [Deny]}}
        """
            .formatted(addon.name());
    addon.team().apply(policy);
    addon.team().apply(binding);
    eventually().until(() -> refusesPatches(addon));
  }

  private static void setPort(Trial addon, int port, String manager) {
    addon.kubectl(
        "patch",
        "service",
        addon.name(),
        "--field-manager=" + manager,
        "--type=json",
        "-p",
        "[{\"op\": \"replace\", \"path\": \"/spec/ports/1/port\", \"value\": " + port + "}]");
  }

  private static boolean refusesPatches(Trial addon) {
    return catchThrowable(() -> service(addon).patch(PatchContext.of(PatchType.JSON_MERGE), "{}"))
        != null;
  }

  private static List<String> managers(Trial addon) {
    return service(addon).require().getMetadata().getManagedFields().stream()
        .map(ManagedFieldsEntry::getManager)
        .toList();
  }

  private static Resource<Service> service(Trial addon) {
    return addon.kube().services().inNamespace(addon.name()).withName(addon.name());
  }
}
