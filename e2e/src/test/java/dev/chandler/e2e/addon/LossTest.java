package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What Helm and Kubernetes would delete as a side effect. */
@ExtendWith(Trial.Fixture.class)
class LossTest {
  /** The sandbox binds no claim, so nothing that has one is ever ready. */
  private static final String UNWAITED = "helm: {wait: false}, values: {objects: [%s]}";

  private static final String CLAIM =
      "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, annotations: {%s}}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}";
  private static final String SET =
      """
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: %d, podManagementPolicy: Parallel,
       persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, selector: {matchLabels: {app: db}},
       template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}},
       volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}""";

  @Test
  void aRollbackKeepsTheClaimsAndCrdsThatTheUpgradeMade(Trial addon) {
    var crd = "gadgets." + addon.name() + ".example.com";
    var objects =
        String.join(
            ", ",
            CLAIM.formatted(""),
            Trial.crd(addon.name() + ".example.com", "Gadget", "size"),
            "{apiVersion: v1, kind: ConfigMap, metadata: {name: stray}}");
    addon.install("values: {greeting: good}");

    addon.declare(
        "helm: {timeoutSeconds: 10, cleanupOnFail: true}, values: {greeting: bad, objects: ["
            + objects
            + "]}");

    assertThat(addon.await(Reason.UpgradeFailed)).contains("rolled back to widget 1.0.0");
    assertThat(addon.settings()).containsEntry("greeting", "good");
    assertThat(addon.names("pvc,configmaps")).contains("data").doesNotContain("stray");
    assertThat(addon.get("crd/" + crd).has("spec")).isTrue();

    addon.declare("values: {greeting: good}");
    assertThat(addon.await(Reason.AwaitingApproval)).contains(crd, "delete PersistentVolumeClaim");
    addon.team().approve("Addon", addon.name());
    eventually().until(() -> addon.names("pvc").isEmpty());
  }

  @Test
  void aScaleDownThatDeletesClaimsIsHeldInARollbackAnUpgradeAndARepair(Trial addon) {
    addon.install(UNWAITED.formatted(SET.formatted(0)));

    addon.declare("helm: {timeoutSeconds: 10}, values: {objects: [" + SET.formatted(2) + "]}");
    assertThat(addon.await(Reason.UpgradeFailed)).contains("has not been rolled back", "data-db-1");

    addon.declare(UNWAITED.formatted(SET.formatted(0)));
    assertThat(addon.await(Reason.AwaitingApproval)).contains("data-db-0", "data-db-1");
    addon.team().approve("Addon", addon.name());
    eventually().until(() -> addon.names("pvc").isEmpty());

    addon.kubectl("scale", "statefulset/db", "--replicas=1");
    eventually().until(() -> addon.names("pvc").contains("data-db-0"));
    addon.kubectl("delete", "configmap", addon.name());
    addon.reconcile();
    assertThat(addon.await(Reason.AwaitingApproval)).contains("data-db-0");
    assertThat(addon.get("statefulset/db").at("/spec/replicas").asInt()).isEqualTo(1);
    assertThat(addon.names("configmaps")).contains(addon.name());
  }

  @Test
  void aHookThatReplacesAClaimIsHeld(Trial addon) {
    var hook = CLAIM.formatted("helm.sh/hook: 'pre-install,pre-upgrade,post-delete'");
    addon.install("values: {objects: [" + hook + "]}");

    addon.declare("values: {greeting: next, objects: [" + hook + "]}");
    assertThat(addon.await(Reason.AwaitingApproval)).contains("replace PersistentVolumeClaim");

    addon.declare("enabled: false");
    assertThat(addon.await(Reason.AwaitingApproval)).contains("replace PersistentVolumeClaim");
  }

  @Test
  void aCustomResourceLosesNoFieldAndNoClaimUnaskedAndIsJudgedByItsConditions(Trial addon) {
    var group = addon.name() + ".example.com";
    var gadget = "{apiVersion: " + group + "/v1, kind: Gadget, metadata: {name: g}, size: large}";
    var open = Trial.crd(group, "Gadget", "size");
    var closed =
        Trial.crd(group, "Gadget", "colour")
            .replace("x-kubernetes-preserve-unknown-fields: true, ", "");
    try (var charts = new Repository("")) {
      charts.publishWidget("1.0.0", Map.of("crds/gadget.yaml", open));
      charts.publishWidget("2.0.0", Map.of("crds/gadget.yaml", closed));
      var values = ", values: {objects: [" + gadget + "]}";
      addon.install(charts.widget("1.0.0") + values);

      addon.declare(charts.widget("2.0.0") + values.replace(", size: large", ""));
      assertThat(addon.await(Reason.AwaitingApproval)).contains("size", "gadgets." + group);

      var uid = addon.get("gadgets." + group + "/g").at("/metadata/uid").asText();
      addon
          .there()
          .apply(
              CLAIM
                  .formatted("")
                  .replace(
                      "annotations: {}",
                      "ownerReferences: [{apiVersion: %s/v1, kind: Gadget, name: g, uid: %s}]"
                          .formatted(group, uid)));
      addon.declare(charts.widget("1.0.0"));
      assertThat(addon.await(Reason.AwaitingApproval)).contains("delete Gadget");

      addon.kubectl(
          "patch",
          "gadgets." + group,
          "g",
          "--type=merge",
          "-p",
          "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"False\", \"message\": \"no issuer\"}]}}");
      addon.declare(charts.widget("1.0.0") + values);
      addon.reconcile();
      addon.awaitWord("Gadget " + addon.name() + "/g: no issuer");
    }
  }
}
