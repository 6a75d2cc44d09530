package dev.chandler.sandbox.ec2;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The network that a platform team would have made before it installed Chandler. */
record SandboxNetwork(String vpcId, List<String> subnetIds, List<String> clientSecurityGroupIds) {
  private static final String NAME = "sandbox";
  private static final String CLIENTS = "sandbox-clients";
  private static final int ZONES = 3;

  /** Returns the network, after creating whichever of its resources are missing. */
  static SandboxNetwork in(MotoEc2 ec2) throws IOException {
    var vpcId = vpc(ec2);
    return new SandboxNetwork(vpcId, subnets(ec2, vpcId), List.of(clients(ec2, vpcId)));
  }

  private static String vpc(MotoEc2 ec2) throws IOException {
    var found = ec2.find("DescribeVpcs", "vpcSet", "tag:Name", NAME);
    if (!found.isEmpty()) {
      return found.getFirst().text("vpcId");
    }
    return ec2.change(
            "CreateVpc",
            Map.of(
                "CidrBlock", "10.0.0.0/16",
                "TagSpecification.1.ResourceType", "vpc",
                "TagSpecification.1.Tag.1.Key", "Name",
                "TagSpecification.1.Tag.1.Value", NAME))
        .text("vpc", "vpcId");
  }

  private static List<String> subnets(MotoEc2 ec2, String vpcId) throws IOException {
    var zones = ec2.find("DescribeAvailabilityZones", "availabilityZoneInfo", "state", "available");
    var existing = ec2.find("DescribeSubnets", "subnetSet", "vpc-id", vpcId);
    var ids = new ArrayList<String>();
    for (int i = 0; i < Math.min(ZONES, zones.size()); i++) {
      var block = "10.0." + i + ".0/24";
      var found = existing.stream().filter(it -> it.text("cidrBlock").equals(block)).findFirst();
      var zone = zones.get(i).text("zoneName");
      var subnet = Map.of("VpcId", vpcId, "CidrBlock", block, "AvailabilityZone", zone);
      var id =
          found.isPresent()
              ? found.get().text("subnetId")
              : ec2.change("CreateSubnet", subnet).text("subnet", "subnetId");
      if (found.isEmpty() || found.get().all("tagSet", "item").isEmpty()) {
        var name = NAME + "-private-" + (char) ('a' + i);
        ec2.change(
            "CreateTags", Map.of("ResourceId.1", id, "Tag.1.Key", "Name", "Tag.1.Value", name));
      }
      ids.add(id);
    }
    return ids;
  }

  private static String clients(MotoEc2 ec2, String vpcId) throws IOException {
    for (var group : ec2.find("DescribeSecurityGroups", "securityGroupInfo", "vpc-id", vpcId)) {
      if (group.text("groupName").equals(CLIENTS)) {
        return group.text("groupId");
      }
    }
    return ec2.change(
            "CreateSecurityGroup",
            Map.of("VpcId", vpcId, "GroupName", CLIENTS, "GroupDescription", "Pods of the cluster"))
        .text("groupId");
  }
}
