package dev.chandler.cli.operate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Strings;
import com.google.common.collect.Range;
import dev.chandler.api.Api;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.Database;
import dev.chandler.api.DatabaseSpec;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.cli.plan.PlanClient;
import dev.chandler.core.Action;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.operator.kinds.AllKinds;
import dev.chandler.operator.reconcile.KubernetesObjectApi;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * The restore of one Database. The operator reads its backups, in a plan, so the user needs no
 * cloud key.
 *
 * @param settings the fields of its spec that the new server gets too
 */
record Restore(KubernetesClient client, String source, ObjectNode settings) {
  private static final String KIND = "Database";
  private static final Duration PLAN_TIMEOUT = Duration.ofMinutes(5);

  /** The fields that say which server an object is, or that two objects cannot both have. */
  private static final List<String> ITS_OWN =
      List.of(
          "name",
          "adopt",
          "suspend",
          "drift",
          "deletionPolicy",
          "snapshot",
          "restore",
          "passwordSecret");

  static Restore of(KubernetesClient client, ChandlerObject<?> source) {
    var name = source.getMetadata().getName();
    if (!source.status().is(Status.AVAILABLE)) {
      throw new CommandFailure(
          "Database %s is not Available; chandler status says why. If it has been deleted in AWS, restore one of its snapshots with spec.snapshot"
              .formatted(name));
    }
    var written =
        new KubernetesObjectApi(client)
            .fetch(AllKinds.OFFLINE.get(KIND), ObjectKey.of(source))
            .orElseThrow()
            .written();
    if (written.has("replicaOf")) {
      throw new CommandFailure(
          "Database %s is a replica. Restore database/%s"
              .formatted(name, written.get("replicaOf").asText()));
    }
    var settings = written.<ObjectNode>deepCopy();
    // An adopted server has the settings that it was found with, which its spec need not list.
    plan(client, name, written).origins().stream()
        .filter(it -> it.from().equals(SpecLayers.AS_ADOPTED))
        .forEach(it -> settings.putIfAbsent(it.field(), Json.read(it.value())));
    settings.remove(ITS_OWN).put("region", source.status().region());
    if (settings.get("secret") instanceof ObjectNode secret
        && secret.retain("template").isEmpty()) {
      settings.remove("secret");
    }
    return new Restore(client, name, settings);
  }

  private static PlanRequest.Result plan(KubernetesClient client, String name, JsonNode spec) {
    return new PlanClient(client, List.of(), PLAN_TIMEOUT)
        .ask(client.getNamespace(), new PlanRequest.Proposal(KIND, name, spec.toString()));
  }

  private ObjectNode spec(Instant time) {
    var spec = settings.deepCopy();
    spec.putObject("restore").put("from", source).put("time", time.toString());
    return spec;
  }

  /** The times that the backups cover. A plan shows them even for a time that they do not. */
  Range<Instant> window() {
    var result = plan(client, "restore-" + UUID.randomUUID(), spec(Instant.EPOCH));
    return result.actions().stream()
        .filter(it -> it.verb().equals(Action.Verb.RESTORE.word()))
        .flatMap(it -> it.fields().stream())
        .map(it -> Range.closed(instant(it.before()), instant(it.after())))
        .findFirst()
        .orElseThrow(() -> new CommandFailure(result.error()));
  }

  private static Instant instant(String json) {
    return Instant.parse(Json.read(json).asText());
  }

  /**
   * The new Database's manifest.
   *
   * @throws CommandFailure if it would stall
   */
  GenericKubernetesResource checkedManifest(String name, Instant time) {
    var spec = spec(time);
    var existing = client.resources(Database.class).withName(name).get();
    if (existing != null
        && !new DatabaseSpec.Restore(source, time.toString())
            .equals(existing.getSpec().restore())) {
      throw new CommandFailure("there is a Database " + name + " already. Give --as a new name");
    }
    var error = existing == null ? plan(client, name, spec).error() : "";
    // RDS has the last few minutes only after its next upload, and the operator waits for that.
    if (!error.isEmpty() && !error.contains("Waiting for RDS")) {
      throw new CommandFailure("nothing was made. " + error.replace("It would stall: ", ""));
    }
    return new GenericKubernetesResourceBuilder()
        .withApiVersion(Api.API_VERSION)
        .withKind(KIND)
        .withNewMetadata()
        .withName(name)
        .withNamespace(client.getNamespace())
        .endMetadata()
        .addToAdditionalProperties("spec", Json.convert(spec, Map.class))
        .build();
  }

  /** Running the same command again follows the restore that it started. */
  HasMetadata create(GenericKubernetesResource manifest) {
    var resource = client.resource(manifest);
    return resource.createOr(_ -> resource.get());
  }

  String howToSwitch(String name, Instant time) {
    var namespace = client.getNamespace();
    var lines = new ArrayList<String>();
    lines.add("");
    lines.add(
        "Nothing uses Database %s yet. Its master login is in Secret %s."
            .formatted(name, Api.filesSecret(KIND, name)));
    lines.add("To get some tables back, copy them from it; see docs/guides/restore.md.");
    lines.add("To switch to it, which leaves behind what has been written since:");
    for (var database : hostedAt(time)) {
      var metadata = database.getMetadata();
      lines.add(
          "  In LogicalDatabase %s/%s, set spec.server to %s, and approve its plan."
              .formatted(
                  metadata.getNamespace(),
                  metadata.getName(),
                  metadata.getNamespace().equals(namespace) ? name : namespace + "/" + name));
    }
    lines.add(
        "  In a workload that uses database/%1$s itself, change that to %1$s=database/%2$s in chandler.dev/uses."
            .formatted(source, name));
    return String.join("\n", lines);
  }

  /**
   * The LogicalDatabases that the source had at a time, in every namespace that the user may list
   * them in.
   */
  private List<LogicalDatabase> hostedAt(Instant time) {
    var all = client.resources(LogicalDatabase.class);
    List<LogicalDatabase> visible;
    try {
      visible = all.inAnyNamespace().list().getItems();
    } catch (KubernetesClientException forbidden) {
      visible = all.list().getItems();
    }
    return visible.stream()
        .filter(it -> !Instant.parse(it.getMetadata().getCreationTimestamp()).isAfter(time))
        .filter(
            it -> {
              var server = new Reference(KIND, Strings.nullToEmpty(it.getSpec().server()));
              return server.localName().equals(source)
                  && server
                      .namespace(it.getMetadata().getNamespace())
                      .equals(client.getNamespace());
            })
        .toList();
  }
}
