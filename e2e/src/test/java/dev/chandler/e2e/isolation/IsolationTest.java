package dev.chandler.e2e.isolation;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Ascii;
import dev.chandler.api.Api;
import dev.chandler.api.Crds;
import dev.chandler.api.PlanRequest;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.KindType;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.wiring.PodBindingRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * Whatever the API server stores stalls only itself. {@code -Dchandler.seed} and {@code
 * -Dchandler.oddities} try other objects, and more.
 */
@ResourceLock(Fixtures.DISRUPTIVE)
class IsolationTest {
  private static final long SEED = Long.getLong("chandler.seed", 1);
  private static final int OF_EACH_TYPE = Integer.getInteger("chandler.oddities", 2);

  private final Oddities odd = new Oddities(SEED);
  private final List<String> stored = new ArrayList<>();

  @Test
  void anyObjectThatIsStoredLeavesTheOthersServed(Team team, Team other) {
    var store = new Store(team);
    var rig = team.rig();
    var operator = rig.process("operator");
    try {
      AllKinds.OFFLINE.all().forEach(kind -> addOurs(store, kind));
      addOthers(store);

      assertServes(other, "watched");

      Rig.kill(operator);
      rig.up();
      assertServes(other, "listed");
      assertThat(rig.chandler("status", "-A").ok())
          .contains("Deployment listed", "Resource odd-")
          .doesNotContain("\u001b", "\u009b", "A fault in Chandler");
    } finally {
      stored.forEach(store::delete);
    }
    eventually()
        .untilAsserted(
            () -> assertThat(stored).filteredOn(it -> !store.read(it).isEmpty()).isEmpty());
  }

  @Test
  void anObjectThatCannotBeReadSaysSoKeepsWhatItHasAndCanBeDeleted(Team team) {
    var store = new Store(team);
    var name = team.provision("Queue", "a", "{deletionPolicy: Delete}");
    var queue = store.collection(Api.API_VERSION, "queues", true) + "/a";
    var writes = team.rig().writes(name);
    var secret = team.secret("a-queue");

    try {
      assertThat(
              store.patch(queue, "{\"spec\": {\"tags\": {\"" + "k".repeat(50_001) + "\": \"v\"}}}"))
          .isTrue();

      eventually().until(() -> store.read(queue).contains("InvalidSpec"));
      assertThat(store.read(queue)).contains("spec.tags: has a key of more than");
      team.secretResource("a-queue").delete();
      assertThat(team.secret("a-queue")).isEqualTo(secret);
      assertThat(team.rig().writes(name)).isEqualTo(writes);
    } finally {
      store.delete(queue);
    }
    eventually().until(() -> store.read(queue).isEmpty());
    assertThat(team.rig().writes(name)).contains("DeleteQueue");
  }

  /**
   * The watches of our kinds, of Secrets, of pods and of workloads must all be working for this.
   */
  private static void assertServes(Team team, String name) {
    team.declare("Resource", name, "{recipe: absent}");
    team.await("Resource", name, Reason.WaitingForDependency);
    team.deploy(name, "secret/" + name);
    team.createSecret(name, Map.of("k", "v"));
    team.awaitFollowed(name);
    eventually().until(team.deployment(name)::isReady);
  }

  private void addOurs(Store store, KindType<?, ?> kind) {
    var schema = kind.schema().get("properties");
    // So that nothing is made, and nothing is fetched or called but the sandbox's cloud.
    var harmless =
        Json.convert(
            switch (kind.name()) {
              case "Account" ->
                  Map.of(
                      "region",
                      "us-east-1",
                      "endpoint",
                      store.team().rig().gateway().address().toString());
              case "Recipe" -> Map.of("module", Map.of("files", Map.of("main.tf", "")));
              case "Preset" -> Map.of();
              case "Addon" -> Map.of("suspend", true);
              default -> Map.of("account", "absent");
            },
            ObjectNode.class);
    add(
            store,
            Api.API_VERSION,
            kind.name(),
            kind.plural(),
            kind.isCloud(),
            it -> it.set("spec", ((ObjectNode) odd.of(schema.get("spec"))).setAll(harmless)))
        .forEach(path -> forgeStatus(store, path, schema.get("status")));
  }

  /** A status that says what was made would keep the object until that was removed. */
  private void forgeStatus(Store store, String path, JsonNode schema) {
    var status = (ObjectNode) odd.of(schema);
    status.remove(List.of("accountId", "name"));
    status.putArray("conditions").add(odd.of(schema.at("/properties/conditions/items")));
    store.patch(path + "/status", "{\"status\": " + status + "}");
  }

  private void addOthers(Store store) {
    var plans = Crds.schemaIn(Crds.of(PlanRequest.class)).path("properties");
    add(
            store,
            Api.API_VERSION,
            "PlanRequest",
            PlanRequest.PLURAL,
            true,
            it -> it.set("spec", odd.of(plans.get("spec"))))
        .forEach(
            path ->
                store.patch(path + "/status", "{\"status\": " + odd.of(plans.get("status")) + "}"));
    add(store, "zalando.org/v1", "AWSIAMRole", "awsiamroles", true, it -> it.putObject("spec"));
    add(store, "v1", "Namespace", "namespaces", false, _ -> {});
    add(store, "v1", "Secret", "secrets", true, it -> it.putObject("data").put("k", "/w=="));
    add(
        store,
        "v1",
        "Pod",
        "pods",
        true,
        it -> {
          it.withObject("/metadata/annotations").put(PodBindingRequest.USES, "secret/odd");
          it.set("spec", odd.podSpec());
        });
    for (var kind : List.of("Deployment", "StatefulSet", "DaemonSet")) {
      add(
          store,
          "apps/v1",
          kind,
          Ascii.toLowerCase(kind) + "s",
          true,
          it -> {
            var app = it.at("/metadata/name").asText() + kind;
            it.withObject("/spec/selector/matchLabels").put("app", app);
            it.withObject("/spec/template/metadata/labels").put("app", app);
            it.withObject("/spec/template/metadata/annotations")
                .put(PodBindingRequest.USES, "secret/odd");
            it.withObject("/spec/template").set("spec", odd.podSpec());
          });
    }
  }

  /** Tries objects of a type until enough are stored, and returns their paths. */
  private List<String> add(
      Store store,
      String apiVersion,
      String kind,
      String plural,
      boolean namespaced,
      Consumer<ObjectNode> fill) {
    var collection = store.collection(apiVersion, plural, namespaced);
    var paths = new ArrayList<String>();
    for (int i = 0; i < 100 * OF_EACH_TYPE && paths.size() < OF_EACH_TYPE; i++) {
      assertThat(store.team().rig().process("operator").info().command())
          .as("the operator, after %s", stored)
          .isPresent();
      var name =
          (kind.equals("Preset") ? "resource." : "") + "odd-" + store.team().namespace() + "-" + i;
      var object =
          JsonNodeFactory.instance.objectNode().put("apiVersion", apiVersion).put("kind", kind);
      object.set("metadata", odd.metadata(name, apiVersion));
      fill.accept(object);
      if (store.create(collection, object.toString())) {
        paths.add(collection + "/" + name);
      }
    }
    stored.addAll(paths);
    assertThat(paths).as("%s with seed %d", plural, SEED).hasSize(OF_EACH_TYPE);
    return paths;
  }
}
