package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Annotations;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import org.junit.jupiter.api.Test;

/** A rotation among pods that no Deployment owns. */
class OldPodsTest {
  private static final String TEMPLATE =
      "{metadata: {labels: {app: %s}, annotations: {chandler.dev/uses: cache/a}}, spec: {containers: [{name: app, image: app}]}}";

  /** Argo's controller is not there, so the test makes its ReplicaSet, and replaces its pod. */
  @Test
  void theOldTokenLastsUntilEveryPodThatHasItHasGone(Team team) {
    var kube = team.rig().kube();
    var pods = kube.pods().inNamespace(team.namespace());
    team.declare("Cache", "a", "{rotationGrace: 1s}");
    var rollout = argoRollout(team, "canary");
    team.apply(
        "{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: canary-1, ownerReferences: [{apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: canary, uid: '%s', controller: true}]}, spec: {selector: {matchLabels: {app: canary}}, template: %s}}"
            .formatted(rollout.require().getMetadata().getUid(), TEMPLATE.formatted("canary")));
    team.apply(
        "{apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '0 0 1 1 *', jobTemplate: {spec: {template: %s}}}}"
            .formatted(
                TEMPLATE.formatted("nightly").replace("spec: {", "spec: {restartPolicy: Never, ")));
    team.create(team.podUsing("bare", "cache/a"));
    team.create(
        team.podUsing("opted-out", "cache/a")
            .editMetadata()
            .addToAnnotations(Annotations.ROLL, "false")
            .endMetadata());
    team.awaitReady("Cache", "a");
    eventually()
        .until(() -> pods.withField("status.phase", "Running").list().getItems().size() == 3);
    var old = team.clients("a-cache");

    team.annotate("Cache", "a", Annotations.ROTATE, "1");

    assertThat(team.await("Cache", "a", Reason.Rotating))
        .contains("Rollout " + team.namespace() + "/canary", "Pod " + team.namespace() + "/bare")
        .doesNotContain("opted-out");
    assertThat(team.chandler("", "status").ok())
        .containsSubsequence("Rollout canary", "pod canary-1-", "uses Cache a")
        .contains("CronJob nightly");
    eventually()
        .until(
            () ->
                rollout
                        .require()
                        .get("spec", "template", "metadata", "annotations", Annotations.CHECKSUM)
                    != null);
    assertThat(old.<String>redis(it -> it.ping())).isEqualTo("PONG");

    pods.withLabel("app", "canary").delete();
    pods.withName("bare").delete();
    team.awaitReady("Cache", "a");
    assertThatThrownBy(() -> old.redis(it -> it.ping())).hasStackTraceContaining("WRONGPASS");
  }

  @Test
  void rotateReturnsOnceThePodsHaveTheNewPassword(Team team) {
    team.deploy("app", "database/a");
    team.provision("Database", "a", "{}");
    team.create(team.podUsing("bare", "database/a"));
    team.awaitRunning("bare");
    eventually().until(team.deployment("app")::isReady);

    var said = team.chandler("", "rotate", "database/a").ok();

    assertThat(
            team.rig()
                .kube()
                .pods()
                .inNamespace(team.namespace())
                .withLabel("app")
                .list()
                .getItems())
        .isNotEmpty()
        .allMatch(it -> it.getMetadata().getAnnotations().containsKey(Annotations.CHECKSUM));
    assertThat(said).contains("has a new password", "Pod bare").doesNotContain("password 2");
  }

  /** Its CRD is installed while the operator runs. */
  private static io.fabric8.kubernetes.client.dsl.Resource<GenericKubernetesResource> argoRollout(
      Team team, String name) {
    team.apply(
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: rollouts.argoproj.io}, spec: {
         group: argoproj.io, scope: Namespaced, names: {kind: Rollout, plural: rollouts}, versions: [{name: v1alpha1, served: true,
         storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
        """);
    var rollouts =
        team.rig()
            .kube()
            .genericKubernetesResources(
                new ResourceDefinitionContext.Builder()
                    .withGroup("argoproj.io")
                    .withVersion("v1alpha1")
                    .withKind("Rollout")
                    .withPlural("rollouts")
                    .withNamespaced(true)
                    .build())
            .inNamespace(team.namespace());
    var manifest =
        "{apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: %s}, spec: {template: %s}}"
            .formatted(name, TEMPLATE.formatted(name));
    var object = Trees.bind(Trees.ofYaml(manifest), GenericKubernetesResource.class);
    eventually().ignoreExceptions().until(() -> rollouts.resource(object).create() != null);
    return rollouts.withName(name);
  }
}
