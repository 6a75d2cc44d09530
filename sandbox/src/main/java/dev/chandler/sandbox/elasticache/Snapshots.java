package dev.chandler.sandbox.elasticache;

import static dev.chandler.sandbox.elasticache.ResourceType.SNAPSHOT;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Tags;
import dev.chandler.sandbox.api.Trees;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Final snapshots. A snapshot records a group's settings, but none of its data. */
record Snapshots(Api api, Store<ObjectNode> store, Tags tags) {
  ObjectNode get(Scope scope, String name) {
    return store.find(scope, name).orElseThrow(() -> SNAPSHOT.notFound(api, name));
  }

  void take(Group group, String identifier) {
    var scope = group.scope();
    var name = SNAPSHOT.checkNew(identifier.toLowerCase(Locale.ROOT));
    if (store.find(scope, name).isPresent()) {
      throw SNAPSHOT.alreadyExists(api, name);
    }
    var snapshot =
        Trees.object()
            .put("SnapshotName", name)
            .put("ARN", SNAPSHOT.arn(scope, name))
            .put("SnapshotStatus", "available")
            .put("SnapshotSource", "manual")
            .put("ReplicationGroupId", group.name())
            .put("ReplicationGroupDescription", group.options().description())
            .put(
                "CacheClusterId",
                group.fixed().clusterMode() ? null : group.members().getFirst().id())
            .put("CacheNodeType", group.running().nodeType())
            .put("Engine", group.running().engine().name())
            .put("EngineVersion", group.running().engine().version())
            .put("CacheParameterGroupName", group.running().parameterGroup())
            .put("CacheSubnetGroupName", group.fixed().subnetGroup())
            .put("NumNodeGroups", group.layout().shards().size())
            .put("Port", group.fixed().port())
            .put("KmsKeyId", group.fixed().kmsKeyId());
    tags.add(scope, SNAPSHOT.arn(scope, name), Trees.of(tags.of(scope, group.arn())));
    store.put(scope, name, snapshot);
  }

  Object describe(Scope scope, JsonNode input) {
    var name = SNAPSHOT.nameIn(input);
    var found = name.isEmpty() ? store.list(scope) : List.of(get(scope, name));
    var automaticOnly = input.path("SnapshotSource").asText().matches("system|automated");
    return Page.byMarker(
        input,
        "Snapshots",
        found.stream()
            .filter(it -> !automaticOnly)
            .filter(
                it -> fits(it, input, ResourceType.GROUP) && fits(it, input, ResourceType.MEMBER))
            .toList());
  }

  private static boolean fits(JsonNode snapshot, JsonNode input, ResourceType source) {
    return source.nameIn(input).isEmpty() || source.nameIn(input).equals(source.nameIn(snapshot));
  }

  Object delete(Scope scope, JsonNode input) {
    var name = SNAPSHOT.nameIn(input);
    var snapshot = get(scope, name);
    tags.forget(scope, SNAPSHOT.arn(scope, name));
    store.remove(scope, name);
    return Map.of("Snapshot", snapshot.put("SnapshotStatus", "deleting"));
  }
}
