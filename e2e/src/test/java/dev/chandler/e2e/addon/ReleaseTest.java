package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The life of a release, with the real Helm. */
@ExtendWith(Trial.Fixture.class)
class ReleaseTest {
  private static final String CLAIM =
      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";

  @Test
  void isPlannedInstalledUpgradedAndRemovedFromTheCli(Trial addon) {
    addon
        .home()
        .createSecret(addon.name(), Map.of("values.yaml", "\uFEFFpassword: hunter2-first\r\n"));
    var fields =
        "valuesFrom: [{secret: "
            + addon.name()
            + "}], values: {greeting: %s}, "
            + addon.charts().widget("%s");

    assertThat(addon.cli("plan", fields.formatted("one", "1.0.0")).ok())
        .contains(
            "Addon " + addon.name() + ": plan",
            "+ create Namespace",
            "+ create Deployment",
            "data.greeting = \"one\"",
            "data.url = (sensitive)")
        .doesNotContain("hunter2", "token-of");
    assertThat(addon.kube().namespaces().withName(addon.name()).get()).isNull();
    assertThat(addon.cli("apply", fields.formatted("one", "1.0.0")).ok())
        .contains("widget 1.0.0, revision 1");
    assertThat(addon.get("deployment/" + addon.name()).at("/status/availableReplicas").asInt())
        .isEqualTo(1);

    assertThat(addon.cli("plan", fields.formatted("two", "2.0.0")).ok())
        .contains(
            "chart: widget 1.0.0 -> widget 2.0.0",
            "data.greeting: \"one\" -> \"two\"",
            "stringData.token: (sensitive) -> (sensitive)")
        .doesNotContain("Deployment", "token-of");
    assertThat(addon.install(fields.formatted("two", "2.0.0")).field("release").orElseThrow())
        .isEqualTo("widget 2.0.0, revision 2");

    addon
        .home()
        .secretResource(addon.name())
        .edit(
            it ->
                it.edit()
                    .withStringData(Map.of("values.yaml", "password: hunter2/second"))
                    .build());
    eventually().until(() -> addon.status().field("release").orElse("").endsWith("revision 3"));
    assertThat(addon.settings())
        .containsEntry("greeting", "two")
        .containsEntry("url", "db://widget:hunter2%2Fsecond@db");
    assertThat(addon.cli("plan", addon.charts().widget("2.0.0")).ok())
        .as("once the Secret has left the spec")
        .contains("data.url: (sensitive) -> (sensitive)")
        .doesNotContain("hunter2");
    assertThat(addon.team().exposed("Addon", addon.name()) + addon.rig().read("addon-operator.log"))
        .doesNotContain("hunter2");

    addon.home().secretResource(addon.name()).delete();
    addon.team().delete("Addon", addon.name());
    assertThat(addon.names("deployments,networkpolicies,secrets,services")).isEmpty();
    assertThat(addon.get("namespace/" + addon.name()).at("/metadata/labels")).hasSize(1);
    assertThat(addon.rig().chandler("history", "addon/" + addon.name()).ok())
        .contains("Create: applied", "after Secret", "Delete: applied")
        .contains("spec.values.greeting: (sensitive) -> (sensitive)")
        .doesNotContain("hunter2", "\"two\"", "(unknown)");
  }

  @Test
  void aFailedUpgradeRollsBackSaysWhyAndIsRepeatedOnlyWhenAsked(Trial addon) {
    addon.install("values: {greeting: good}");

    addon.declare(
        "helm: {timeoutSeconds: 20}, values: {greeting: bad, needs: absent}, "
            + addon.charts().widget("2.0.0"));

    assertThat(addon.await(Reason.UpgradeFailed))
        .contains("rolled back to widget 1.0.0", "Deployment " + addon.name() + "/" + addon.name());
    assertThat(addon.settings()).containsEntry("greeting", "good");
    assertThat(addon.status().is(Status.AVAILABLE)).isTrue();
    addon.team().annotate("Addon", addon.name(), "example.com/brings", "a pass");
    assertThat(addon.cli("plan", "values: {greeting: none}").failed(1))
        .contains("could not be planned");
    assertThat(addon.history()).containsExactly("superseded", "failed", "deployed");

    addon.there().createSecret("absent", Map.of());
    assertThat(addon.rig().chandler("reconcile", "addon/" + addon.name()).ok())
        .contains("widget 2.0.0, revision 4");
    addon.reconcile();
    assertThat(addon.team().events(addon.name())).noneMatch(it -> it.contains("Drifted"));
  }

  @Test
  void anUpgradeIsRepeatedForAWebhookThatIsDownAndNotForAValueThatSaysSo(Trial addon) {
    var object =
        "values: {objects: [{apiVersion: v1, kind: LimitRange, metadata: {name: it, labels: {a: '%s'}}}]}";
    addon.install("");
    addon.declare(object.formatted("failed calling webhook"));
    assertThat(addon.await(Reason.UpgradeFailed)).contains("Invalid value");

    addon
        .team()
        .apply(
            """
            {apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %1$s},
             webhooks: [{name: down.example.com, admissionReviewVersions: [v1], sideEffects: None,
               clientConfig: {service: {namespace: %1$s, name: absent}}, namespaceSelector: {matchLabels: {name: %1$s}},
               rules: [{apiGroups: [''], apiVersions: [v1], operations: [CREATE], resources: [limitranges]}]}]}
            """
                .formatted(addon.name()));
    addon.declare(object.formatted("valid"));
    eventually()
        .until(
            () -> String.join("\n", addon.team().events(addon.name())).contains("will try again"));
    addon.kubectl("delete", "validatingwebhookconfiguration", addon.name());
    addon.awaitReady();
  }

  @Test
  void aCorrectedSpecDoesNotWaitForADoomedUpgrade(Trial addon) {
    addon.install("helm: {timeoutSeconds: 3600}");
    addon.declare(
        "helm: {timeoutSeconds: 3600}, values: {needs: typo, objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: stray}}]}");
    addon.awaitWord("and waits for Deployment");
    eventually().until(() -> addon.names("configmaps").contains("stray"));

    addon.install("helm: {timeoutSeconds: 3600}, values: {greeting: mended}");

    assertThat(addon.history()).containsExactly("superseded", "failed", "deployed");
    assertThat(addon.names("configmaps")).doesNotContain("stray");
  }

  @Test
  void aFailedInstallKeepsWhatItMadeAndIsInstalledAgainWithItsHooks(Trial addon) {
    var hook = "hook: {phases: 'post-install,post-upgrade'}";
    addon.declare("helm: {timeoutSeconds: 5}, values: {needs: absent, " + hook + "}");
    assertThat(addon.await(Reason.InstallFailed)).contains("Deployment");
    assertThat(addon.status().is(Status.AVAILABLE)).isFalse();
    assertThat(addon.settings()).isNotEmpty();

    addon.declare("values: {needs: other, " + hook + "}");
    eventually().until(() -> addon.history().contains("pending-install"));
    addon.install("values: {" + hook + "}");
    assertThat(addon.history()).containsExactly("failed", "deployed");

    assertThat(addon.names("jobs")).containsExactly("hook-on-install");
  }

  @Test
  void readyWaitsForTheWorkloadsEvenIfHelmDoesNot(Trial addon) {
    addon.declare(
        "helm: {wait: false, noHooks: true}, values: {needs: late, hook: {phases: pre-install, needs: never}}");
    addon.awaitWord("Waiting for Deployment");
    assertThat(addon.history()).containsExactly("deployed");

    addon.there().createSecret("late", Map.of());

    addon.awaitReady();
  }

  @Test
  void editsAndDeletionsAreRepairedAndAManualUpgradeIsUndone(Trial addon) {
    var name = addon.name();
    addon.install("ignoreDrift: [Service]");
    addon.rig().kubectl("-n", name, "scale", "deployment", name, "--replicas=0").ok();
    addon
        .rig()
        .kubectl(
            "-n", name, "delete", "configmap/" + name, "networkpolicy/" + name + "-default-deny")
        .ok();
    addon.rig().kubectl("-n", name, "label", "--overwrite", "service", name, "app=mine").ok();
    addon
        .rig()
        .kubectl(
            "-n",
            name,
            "patch",
            "secret",
            name,
            "-p",
            "{\"stringData\": {\"token\": \"tampered\"}}")
        .ok();

    addon.reconcile();
    addon.awaitReady();

    assertThat(addon.get("deployment/" + name).at("/status/availableReplicas").asInt())
        .isEqualTo(1);
    assertThat(addon.there().secret(name)).containsEntry("token", "token-of-hello");
    assertThat(addon.names("configmaps,networkpolicies")).contains(name, name + "-default-deny");
    assertThat(addon.get("service/" + name).at("/metadata/labels/app").asText()).isEqualTo("mine");
    assertThat(addon.history()).containsExactly("deployed");
    assertThat(String.join("\n", addon.team().events(name)))
        .contains("spec.replicas: 0 -> 1", "data.token: (sensitive) -> (sensitive)");

    addon.installByHand("--set", "greeting=manual", "--force-conflicts");
    addon.reconcile();
    eventually().until(() -> addon.status().field("release").orElse("").endsWith("revision 3"));
    assertThat(addon.settings()).containsEntry("greeting", "hello");
  }

  @Test
  void aCrdOrAVolumeClaimGoesOnlyWithApproval(Trial addon) {
    var crd = Trial.crd(addon.name() + ".example.com", "Gadget", "size");
    var kept =
        CLAIM.replace("{name: data}", "{name: kept, annotations: {helm.sh/resource-policy: keep}}");
    var fields = "helm: {wait: false}, values: {objects: [%s]}";
    addon.install(fields.formatted(String.join(", ", crd, CLAIM, kept)));

    addon.declare(fields.formatted(CLAIM));
    assertThat(addon.await(Reason.AwaitingApproval))
        .contains(
            "delete CustomResourceDefinition gadgets.", "chandler approve addon/" + addon.name())
        .doesNotContain("kept");
    assertThat(addon.cli("plan", fields.formatted(CLAIM)).ok())
        .contains("plan " + addon.status().plan().id() + ", needs approval");
    addon.team().approve("Addon", addon.name());
    eventually()
        .until(() -> addon.get("crd/gadgets." + addon.name() + ".example.com").isMissingNode());

    addon.kube().persistentVolumeClaims().inNamespace(addon.name()).withName("data").delete();
    eventually().until(() -> addon.get("pvc/data").isMissingNode());
    addon.reconcile();
    assertThat(addon.await(Reason.Vanished)).contains("PersistentVolumeClaim");
    addon.team().approve("Addon", addon.name());

    addon.helm("uninstall", addon.name(), "--wait").ok();
    addon.reconcile();
    assertThat(addon.await(Reason.Vanished)).contains("PersistentVolumeClaim");
    addon.team().approve("Addon", addon.name());

    addon.declare("enabled: false, " + fields.formatted(CLAIM));
    assertThat(addon.await(Reason.AwaitingApproval))
        .contains("delete PersistentVolumeClaim " + addon.name() + "/data");
    addon.install(fields.formatted(CLAIM));

    addon.team().object("Addon", addon.name()).delete();
    addon.await(Reason.AwaitingApproval);
    assertThat(addon.names("deployments,networkpolicies")).hasSize(3);
    assertThat(
            addon
                .rig()
                .chandler("approve", "addon/" + addon.name(), addon.status().plan().id())
                .ok())
        .contains("has been deleted");
    eventually().until(() -> addon.names("pvc,deployments").equals(List.of("kept")));
  }

  @Test
  void aReleaseOfSomeoneElsesIsLeftAloneUntilItIsAdopted(Trial addon) {
    addon.installByHand("--set", "greeting=theirs", "--server-side=false", "--wait");

    addon.declare("");
    assertThat(addon.await(Reason.NameTaken)).contains("belongs to someone else", "spec.adopt");
    addon.team().delete("Addon", addon.name());
    assertThat(addon.history()).containsExactly("deployed");
    assertThat(addon.names("networkpolicies")).isEmpty();

    addon.declare("adopt: true, deletionPolicy: Retain");
    assertThat(addon.await(Reason.AwaitingApproval))
        .contains("adopt release", "restrict namespace");
    assertThat(addon.cli("plan", "adopt: true").ok())
        .contains("data.greeting: \"theirs\" -> \"hello\"");
    addon.team().approve("Addon", addon.name());
    assertThat(addon.settings()).containsEntry("greeting", "hello");

    addon.team().delete("Addon", addon.name());
    assertThat(addon.install("adopt: true").field("release").orElseThrow()).endsWith("revision 2");

    // The approval was for that release, and not for the next of its name.
    addon.helm("uninstall", addon.name()).ok();
    addon.installByHand("--set", "greeting=again");
    addon.declare("adopt: true, values: {greeting: ours}");
    eventually().until(() -> addon.status().is(Status.STALLED));
    assertThat(addon.settings()).containsEntry("greeting", "again");
  }

  @Test
  void anObjectOfSomeoneElsesIsLeftAloneUntilItIsAdopted(Trial addon) {
    addon
        .there()
        .apply(
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: "
                + addon.name()
                + "}, data: {greeting: theirs}}");

    addon.declare("");
    assertThat(addon.await(Reason.NameTaken)).contains("ConfigMap", "belongs to no release");
    addon.declare("adopt: true");
    addon.await(Reason.AwaitingApproval);
    assertThat(addon.settings()).containsEntry("greeting", "theirs");
    addon.team().approve("Addon", addon.name());

    assertThat(addon.settings()).containsEntry("greeting", "hello");
  }

  @Test
  void itCannotMoveUntilItIsUninstalled(Trial addon) {
    addon.install("");

    addon.declare("releaseName: other");
    assertThat(addon.await(Reason.InvalidSpec)).contains("spec.releaseName: is fixed");
    assertThat(addon.install("releaseName: other, enabled: false").field("release")).isEmpty();
    assertThat(addon.names("deployments,networkpolicies,secrets")).isEmpty();
    addon.install("releaseName: other");

    assertThat(addon.names("deployments")).containsExactly("other");
  }

  @Test
  void dependenciesComeFirstAndGoLastAndACycleIsRefused(Trial first, Trial second) {
    second.declare("dependsOn: [" + first.name() + "]");
    assertThat(second.await(Reason.WaitingForDependency))
        .contains("Addon " + first.name() + ", which does not exist");

    first.declare("dependsOn: [" + second.name() + "]");
    assertThat(first.await(Reason.InvalidSpec))
        .contains("makes a cycle: %1$s -> %2$s -> %1$s".formatted(first.name(), second.name()));
    second.await(Reason.InvalidSpec);
    first.install("enabled: false");
    second.awaitWord("which is not enabled");
    first.install("");
    second.awaitReady();

    first.declare("enabled: false");
    assertThat(first.await(Reason.InUse)).contains(second.name());
    assertThat(first.history()).containsExactly("deployed");
    first.install("");

    first.team().object("Addon", first.name()).delete();
    assertThat(first.await(Reason.InUse)).contains(second.name());
    second.team().delete("Addon", second.name());
    eventually().until(() -> first.team().object("Addon", first.name()).get() == null);
  }
}
