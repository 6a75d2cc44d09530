package dev.chandler.sandbox.elasticache;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import java.io.IOException;
import java.util.ArrayList;

/** The calls that add and remove replicas and shards. None of them can be deferred. */
record Scaling(Api api, Groups groups, SubnetGroups subnetGroups) {
  Group addReplicas(Scope scope, JsonNode input) throws IOException {
    return changeReplicas(scope, input, true);
  }

  Group removeReplicas(Scope scope, JsonNode input) throws IOException {
    return changeReplicas(scope, input, false);
  }

  private Group changeReplicas(Scope scope, JsonNode input, boolean more) throws IOException {
    Refusals.refuseAny(input, "ReplicaConfiguration", "ReplicasToRemove");
    var group = target(scope, input);
    int current = group.layout().replicas();
    int count = input.path("NewReplicaCount").asInt(current);
    if (count == current) {
      throw api.error("NoOperationFault", "The replica count is already " + current);
    }
    if ((count > current) != more) {
      throw Refusals.invalid(
          "The NewReplicaCount must be " + (more ? "above " : "below ") + current);
    }
    return resize(group, group.layout(), group.layout().shards().size(), count);
  }

  Group reshard(Scope scope, JsonNode input) throws IOException {
    Refusals.refuseAny(input, "ReshardingConfiguration");
    var group = target(scope, input);
    if (!group.fixed().clusterMode()) {
      throw Refusals.invalid("The operation is only for groups with cluster mode enabled");
    }
    int count = input.path("NodeGroupCount").asInt();
    var kept = new ArrayList<>(group.layout().shards());
    int expected = Math.min(count, kept.size());
    kept.removeAll(Trees.strings(input.path("NodeGroupsToRemove")));
    if (input.has("NodeGroupsToRetain")) {
      kept.retainAll(Trees.strings(input.path("NodeGroupsToRetain")));
    }
    if (kept.size() != expected) {
      throw Refusals.contradictory(
          "NodeGroupsToRemove or NodeGroupsToRetain must leave NodeGroupCount node groups");
    }
    return resize(
        group, new NodeLayout(kept, group.layout().zones()), count, group.layout().replicas());
  }

  private Group target(Scope scope, JsonNode input) {
    var group = groups.getAvailable(scope, ResourceType.GROUP.nameIn(input));
    if (!input.path("ApplyImmediately").asBoolean()) {
      throw Refusals.invalid("ApplyImmediately must be true");
    }
    return group;
  }

  private Group resize(Group group, NodeLayout from, int shards, int replicas) throws IOException {
    var zones = subnetGroups.get(group.scope(), group.fixed().subnetGroup()).zones();
    return groups.begin(Phase.MODIFYING, group.with(from.resized(api, shards, replicas, zones)));
  }
}
