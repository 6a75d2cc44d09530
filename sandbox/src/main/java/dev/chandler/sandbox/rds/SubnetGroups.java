package dev.chandler.sandbox.rds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Page;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.ec2.Networks;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The calls about DB subnet groups. */
record SubnetGroups(
    Table<SubnetGroups.Group> table, InstanceRegistry fleet, Networks networks, Api api) {
  /** The subnet group of an instance that names none. In the sandbox, it has no subnets. */
  static final String DEFAULT = "default";

  record Group(String name, String description, List<Networks.Subnet> subnets) {
    String vpcId() {
      return subnets.getFirst().vpcId();
    }

    List<String> zones() {
      return subnets.stream().map(Networks.Subnet::zone).distinct().toList();
    }
  }

  Object create(Scope scope, JsonNode input) throws IOException {
    var name = input.path(Instance.SUBNET_GROUP).asText().toLowerCase(Locale.ROOT);
    if (!name.matches("[a-z0-9._ -]{1,255}") || name.equals(DEFAULT)) {
      throw Refusals.invalid("The parameter DBSubnetGroupName is not a valid subnet group name.");
    }
    table.requireFree(scope, name);
    var group = group(scope, name, "", input);
    table.add(scope, name, group, input.path("Tags"));
    return Map.of("DBSubnetGroup", view(scope, group));
  }

  Object modify(Scope scope, JsonNode input) throws IOException {
    var before = named(scope, input);
    var group = group(scope, before.name(), before.description(), input);
    if (!group.vpcId().equals(before.vpcId())) {
      throw Refusals.invalid(
          "The new Subnets are not in the same Vpc as the existing subnet group");
    }
    if (members(scope, group)
        .anyMatch(it -> !group.zones().contains(it.text("AvailabilityZone")))) {
      throw Refusals.invalid("Some of the subnets to be deleted are currently in use");
    }
    table.put(scope, group.name(), group);
    return Map.of("DBSubnetGroup", view(scope, group));
  }

  Object describe(Scope scope, JsonNode input) {
    var groups =
        input.has(Instance.SUBNET_GROUP) ? List.of(named(scope, input)) : table.list(scope);
    return Page.byMarker(
        input, "DBSubnetGroups", groups.stream().map(it -> view(scope, it)).toList());
  }

  Object delete(Scope scope, JsonNode input) {
    var group = named(scope, input);
    var member = members(scope, group).findFirst();
    if (member.isPresent()) {
      throw table.invalidState(
          "Cannot delete the subnet group '%s' because at least one database instance: %s is still using it."
              .formatted(group.name(), member.get().name()));
    }
    table.remove(scope, group.name());
    return Map.of();
  }

  Map<String, Object> view(Scope scope, Group group) {
    return Map.of(
        Instance.SUBNET_GROUP,
        group.name(),
        "DBSubnetGroupDescription",
        group.description(),
        "DBSubnetGroupArn",
        table.arn(scope, group.name()),
        "VpcId",
        group.vpcId(),
        "SubnetGroupStatus",
        "Complete",
        "SupportedNetworkTypes",
        List.of("IPV4"),
        "Subnets",
        group.subnets().stream()
            .map(
                it ->
                    Map.of(
                        "SubnetIdentifier",
                        it.id(),
                        "SubnetAvailabilityZone",
                        Map.of("Name", it.zone()),
                        "SubnetStatus",
                        "Active"))
            .toList());
  }

  private Group named(Scope scope, JsonNode input) {
    return table.require(scope, input.path(Instance.SUBNET_GROUP).asText());
  }

  private Stream<Instance> members(Scope scope, Group group) {
    return fleet.table().list(scope).stream()
        .filter(
            it ->
                Stream.of(it, it.maintained())
                    .anyMatch(when -> when.text(Instance.SUBNET_GROUP).equals(group.name())));
  }

  private Group group(Scope scope, String name, String description, JsonNode input)
      throws IOException {
    var subnets = new ArrayList<Networks.Subnet>();
    for (var id : Trees.strings(input.path("SubnetIds"))) {
      subnets.add(
          networks
              .subnet(scope.account(), scope.region(), id)
              .orElseThrow(
                  () -> Refusals.invalid("Some input subnets in :[" + id + "] are invalid.")));
    }
    var group =
        new Group(name, input.path("DBSubnetGroupDescription").asText(description), subnets);
    if (subnets.stream().anyMatch(it -> !it.vpcId().equals(group.vpcId()))) {
      throw api.error("InvalidSubnet", "The subnets are not all in one VPC.");
    }
    if (group.zones().size() < 2) {
      throw api.error(
          "DBSubnetGroupDoesNotCoverEnoughAZs",
          "The DB subnet group doesn't meet Availability Zone (AZ) coverage requirement. Add subnets to cover at least 2 AZs.");
    }
    return group;
  }
}
