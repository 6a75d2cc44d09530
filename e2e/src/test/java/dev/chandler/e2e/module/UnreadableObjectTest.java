package dev.chandler.e2e.module;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sdk.Capability;
import dev.chandler.sdk.CapabilityModule;
import dev.chandler.sdk.ResourceType;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A module among objects that are past the limits of Jackson and of the models. */
class UnreadableObjectTest {
  private final List<String> heard = new CopyOnWriteArrayList<>();

  @Test
  void itsWatchesAndFinalizersGoOn(Team team) {
    var group = team.namespace() + ".example.com";
    var kube = team.rig().kube();
    team.apply(
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.%1$s}, spec: {
         group: %1$s, scope: Namespaced, names: {kind: Thing, plural: things}, versions: [{name: v1, served: true,
         storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
        """
            .formatted(group));
    var things = "/apis/" + group + "/v1/namespaces/" + team.namespace() + "/things";
    BiConsumer<String, String> create =
        (name, spec) ->
            kube.raw(
                things,
                "POST",
                "{\"apiVersion\": \"%s/v1\", \"kind\": \"Thing\", \"metadata\": {\"name\": \"%s\"}, \"spec\": %s}"
                    .formatted(group, name, spec));
    var module =
        new CapabilityModule(team.namespace(), "1.0.0") {
          {
            add(
                new Capability("c") {
                  {
                    when(ResourceType.namespaced(group + "/v1", "Thing", "things"))
                        .isCreatedOrUpdated()
                        .watch(it -> heard.add(it.name()))
                        .finalize(it -> heard.add("finalized " + it.name()));
                  }
                });
          }
        };
    eventually().until(() -> kube.raw(things) != null);
    create.accept("deep", "[".repeat(5000) + "]".repeat(5000));

    try (var local = new Local(team, module)) {
      var replica = local.start(module);
      eventually().until(() -> heard.contains("deep"));
      create.accept("wide", "{\"" + "k".repeat(50_001) + "\": 1}");
      create.accept("plain", "{}");
      eventually().until(() -> heard.containsAll(List.of("wide", "plain")));

      eventually().until(() -> kube.raw(things + "/deep").contains("finalizers"));
      kube.raw(things + "/deep", "DELETE", "{}");
      eventually().until(() -> kube.raw(things + "/deep") == null);
      assertThat(heard).contains("finalized deep");
      assertThat(Local.get(replica, "/healthz")).isEqualTo("200 ok");
    }
  }

  @Test
  void aTenantCannotMakeANamespaceThatNoModuleSees(Team team) {
    var module = CapabilityModule.of(team.namespace());
    team.apply(
        "{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %s}, rules: [{apiGroups: [''], resources: [namespaces], verbs: [create]}]}"
            .formatted(team.namespace()));
    team.rig()
        .kubectl(
            "create",
            "clusterrolebinding",
            team.namespace(),
            "--clusterrole",
            team.namespace(),
            "--user",
            team.namespace())
        .ok();
    Function<String, Outcome> create =
        name ->
            team.rig()
                .kubectl("--as", team.namespace(), "create", "namespace", name, "--dry-run=server");

    try (var _ = new Local(team, module)) {
      eventually().until(() -> create.apply("mine").exitCode() == 0);
      eventually()
          .until(() -> create.apply("chandler-module-mine").err().contains("no module sees"));
    }
  }
}
