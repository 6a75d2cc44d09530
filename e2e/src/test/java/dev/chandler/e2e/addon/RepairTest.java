package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which hand edits are put back, and which are left. */
@ExtendWith(Trial.Fixture.class)
class RepairTest {
  private static final String PORT_81 =
      "[{\"op\": \"replace\", \"path\": \"/spec/ports/1/port\", \"value\": 81}]";

  @Test
  void repairsGoOnWhileTheSpecWaitsForASecret(Trial addon) {
    addon.install("");
    addon.declare("values: {greeting: later}, valuesFrom: [{secret: absent}]");
    addon.await(Reason.WaitingForDependency);
    addon.kubectl("delete", "configmap", addon.name());

    addon.reconcile();

    eventually().until(() -> addon.names("configmaps").contains(addon.name()));
    assertThat(addon.settings()).containsEntry("greeting", "hello");
  }

  @Test
  void editsThatAnApplyCannotUndoArePutBack(Trial addon) {
    var name = addon.name();
    addon.install("");
    addon.kubectl("patch", "service", name, "--type=json", "-p", PORT_81);
    addon.kubectl(
        "patch",
        "deployment",
        name,
        "--type=json",
        "-p",
        "[{\"op\": \"replace\", \"path\": \"/spec/template/spec/containers/0/ports/0/containerPort\", \"value\": 1}]");
    addon.kubectl(
        "patch",
        "secret",
        name,
        "-p",
        "{\"immutable\": true, \"stringData\": {\"token\": \"mine\"}}");
    addon.kubectl("delete", "configmap", name);

    addon.reconcile();
    addon.awaitReady();

    assertThat(addon.get("service/" + name).path("spec").findValuesAsText("port"))
        .containsExactly("443", "80");
    assertThat(addon.get("deployment/" + name).findValuesAsText("containerPort"))
        .containsExactly("8080", "9443");
    assertThat(addon.there().secret(name)).containsEntry("token", "token-of-hello");
    assertThat(addon.settings()).containsEntry("greeting", "hello");
    assertThat(addon.history()).containsExactly("deployed");
    assertThat(
            addon
                .kube()
                .services()
                .inNamespace(name)
                .withName(name)
                .require()
                .getMetadata()
                .getManagedFields())
        .as("a second manager would keep a later upgrade from removing the port")
        .noneMatch(it -> it.getManager().startsWith("chandler"));

    addon.kubectl("patch", "service", name, "--type=json", "-p", PORT_81);
    assertThat(addon.install("values: {greeting: next}").field("release").orElseThrow())
        .endsWith("revision 2");
  }

  @Test
  void neitherARefusalNorAHeldUpgradeStopsTheOtherRepairs(Trial addon) {
    var name = addon.name();
    addon.install("");
    addon.kubectl("create", "quota", "none", "--hard=services=0");
    eventually().until(() -> addon.get("quota/none").at("/status/used").has("services"));
    addon.kubectl("delete", "configmap/" + name, "service/" + name, "deployment/" + name);

    addon.reconcile();
    assertThat(addon.await(Reason.ClusterRefused)).contains("Service " + name);
    assertThat(addon.names("configmaps,deployments")).filteredOn(name::equals).hasSize(2);

    addon.kubectl("delete", "quota/none", "configmap/" + name);
    addon.declare("values: {greeting: none}");
    addon.await(Reason.ChartRefused);
    addon.reconcile();
    assertThat(addon.names("configmaps,services")).filteredOn(name::equals).hasSize(2);
  }

  @Test
  void anIgnoredFieldIsLeftByRepairsAndUpgradesUntilItsEntryGoes(Trial addon) {
    var name = addon.name();
    var ignoring = "ignoreDrift: [Deployment/" + name + "/spec/%s], values: {greeting: %s}";
    addon.install(ignoring.formatted("replicas", "one"));
    addon.kubectl("scale", "deployment", name, "--replicas=2");
    addon.kubectl("set", "image", "deployment/" + name, "widget=mine");

    addon.reconcile();
    assertThat(addon.get("deployment/" + name).findValuesAsText("image"))
        .containsExactly("widget:one");
    assertThat(replicas(addon)).isEqualTo(2);
    addon.install(ignoring.formatted("replicas", "two"));
    assertThat(replicas(addon)).isEqualTo(2);

    addon.declare(ignoring.formatted("replica", "two"));
    assertThat(addon.await(Reason.InvalidSpec)).contains("spec.ignoreDrift[0]");
    addon.install("values: {greeting: two}");
    assertThat(replicas(addon)).isEqualTo(1);
  }

  @Test
  void replicasAreLeftToAnAutoscalerByRepairsUpgradesAndRollbacks(Trial addon) {
    var name = addon.name();
    addon.install("");
    addon.kubectl("autoscale", "deployment", name, "--min=1", "--max=5");
    addon.kubectl("scale", "deployment", name, "--replicas=2");

    addon.reconcile();
    assertThat(replicas(addon)).isEqualTo(2);
    addon.install("values: {greeting: two}");
    assertThat(replicas(addon)).isEqualTo(2);

    addon.kubectl("scale", "deployment", name, "--replicas=3");
    addon.declare("helm: {timeoutSeconds: 10}, values: {needs: absent}");
    addon.await(Reason.UpgradeFailed);
    assertThat(addon.settings()).containsEntry("greeting", "two");
    assertThat(replicas(addon)).isEqualTo(3);
  }

  private static int replicas(Trial addon) {
    return addon.get("deployment/" + addon.name()).at("/spec/replicas").asInt();
  }
}
