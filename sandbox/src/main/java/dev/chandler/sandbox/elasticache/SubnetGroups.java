package dev.chandler.sandbox.elasticache;

import static dev.chandler.sandbox.elasticache.ResourceType.SUBNET_GROUP;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.api.Tags;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.ec2.Networks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The calls about subnet groups, and the rules for placing nodes in one. */
record SubnetGroups(
    Api api, Store<SubnetGroup> store, Networks networks, Groups groups, Tags tags) {
  SubnetGroup get(Scope scope, String name) {
    return store.find(scope, name).orElseThrow(() -> SUBNET_GROUP.notFound(api, name));
  }

  /** Throws unless the group's zones and security groups are compatible with its subnet group. */
  void checkPlacement(Group group) throws IOException {
    var scope = group.scope();
    var home = get(scope, group.fixed().subnetGroup());
    if (!home.zones().containsAll(group.layout().zones())) {
      throw Refusals.contradictory("The subnet group has subnets only in " + home.zones());
    }
    if (group.options().multiAz() && home.zones().size() < 2) {
      throw Refusals.contradictory("Multi-AZ needs subnets in at least two availability zones");
    }
    for (var id : group.options().securityGroupIds()) {
      var found =
          networks
              .securityGroup(scope.account(), scope.region(), id)
              .orElseThrow(
                  () -> Refusals.invalid("Some security group Id not recognized by EC2: " + id));
      if (!found.vpcId().equals(home.vpcId())) {
        throw Refusals.contradictory(
            "Subnet group " + home.name() + " belongs to a different VPC than " + id);
      }
    }
  }

  Object create(Scope scope, JsonNode input) throws IOException {
    var name = SUBNET_GROUP.checkNew(SUBNET_GROUP.nameIn(input));
    if (store.find(scope, name).isPresent()) {
      throw SUBNET_GROUP.alreadyExists(api, name);
    }
    var group =
        new SubnetGroup(
            name, input.path("CacheSubnetGroupDescription").asText(), subnets(scope, input));
    tags.add(scope, SUBNET_GROUP.arn(scope, name), input.path("Tags"));
    return save(scope, group);
  }

  Object describe(Scope scope, JsonNode input) {
    var name = SUBNET_GROUP.nameIn(input);
    var found = name.isEmpty() ? store.list(scope) : List.of(get(scope, name));
    return Page.byMarker(
        input, "CacheSubnetGroups", found.stream().map(it -> view(scope, it)).toList());
  }

  Object modify(Scope scope, JsonNode input) throws IOException {
    var old = get(scope, SUBNET_GROUP.nameIn(input));
    var next =
        new SubnetGroup(
            old.name(),
            input.path("CacheSubnetGroupDescription").asText(old.description()),
            input.has("SubnetIds") ? subnets(scope, input) : old.subnets());
    if (!next.vpcId().equals(old.vpcId())) {
      throw api.error("InvalidSubnet", "The new subnets are not in the subnet group's VPC");
    }
    var zonesInUse = users(scope, old.name()).flatMap(it -> it.layout().zones().stream()).toList();
    for (var subnet : old.subnets()) {
      if (!next.subnets().contains(subnet) && zonesInUse.contains(subnet.zone())) {
        throw api.error("SubnetInUse", "The subnet ID " + subnet.id() + " is in use.");
      }
    }
    return save(scope, next);
  }

  Object delete(Scope scope, JsonNode input) {
    var name = get(scope, SUBNET_GROUP.nameIn(input)).name();
    if (users(scope, name).findAny().isPresent()) {
      throw api.error(
          "CacheSubnetGroupInUse",
          "Cache subnet group " + name + " is currently in use by a cache cluster.");
    }
    tags.forget(scope, SUBNET_GROUP.arn(scope, name));
    store.remove(scope, name);
    return Map.of();
  }

  private Stream<Group> users(Scope scope, String name) {
    return groups.in(scope).stream().filter(group -> group.fixed().subnetGroup().equals(name));
  }

  private List<Networks.Subnet> subnets(Scope scope, JsonNode input) throws IOException {
    var subnets = new ArrayList<Networks.Subnet>();
    for (var id : Trees.strings(input.path("SubnetIds"))) {
      subnets.add(
          networks
              .subnet(scope.account(), scope.region(), id)
              .orElseThrow(() -> api.error("InvalidSubnet", "The subnet " + id + " is invalid.")));
    }
    if (subnets.stream().map(Networks.Subnet::vpcId).distinct().count() != 1) {
      throw api.error("InvalidSubnet", "A subnet group needs subnets, all of them in one VPC");
    }
    return subnets;
  }

  private Object save(Scope scope, SubnetGroup group) {
    store.put(scope, group.name(), group);
    return Map.of("CacheSubnetGroup", view(scope, group));
  }

  private static JsonNode view(Scope scope, SubnetGroup group) {
    var view =
        Trees.object()
            .put("CacheSubnetGroupName", group.name())
            .put("CacheSubnetGroupDescription", group.description())
            .put("VpcId", group.vpcId())
            .put("ARN", SUBNET_GROUP.arn(scope, group.name()));
    view.putArray("SupportedNetworkTypes").add("ipv4");
    for (var subnet : group.subnets()) {
      var item = view.withArrayProperty("Subnets").addObject().put("SubnetIdentifier", subnet.id());
      item.putObject("SubnetAvailabilityZone").put("Name", subnet.zone());
      item.putArray("SupportedNetworkTypes").add("ipv4");
    }
    return view;
  }
}
