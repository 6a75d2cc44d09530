package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashSet;
import java.util.Optional;

/** Compares a network configuration with what an AWS account has in a region. */
record NetworkCheck(AwsView aws, String awsAccount, String region) {
  /** Returns the problems found, in the format of the network's {@code error_messages}. */
  ArrayNode errors(ObjectNode network) {
    var errors = network.arrayNode();
    var vpc = network.path("vpc_id").asText();
    var zones = new HashSet<String>();
    for (var id : network.path("subnet_ids")) {
      var subnet = aws.subnet(awsAccount, region, id.asText()).filter(it -> it.vpcId().equals(vpc));
      if (subnet.isEmpty()) {
        add(errors, "subnet", "Subnet " + id.asText() + " is not in VPC " + vpc + ".");
      } else {
        zones.add(subnet.get().zone());
      }
    }
    if (errors.isEmpty() && zones.size() < 2) {
      add(errors, "subnet", "The subnets must be in at least two availability zones.");
    }
    for (var id : network.path("security_group_ids")) {
      if (!aws.vpcOfSecurityGroup(awsAccount, region, id.asText()).equals(Optional.of(vpc))) {
        add(
            errors,
            "securityGroup",
            "Security group " + id.asText() + " is not in VPC " + vpc + ".");
      }
    }
    return errors;
  }

  private static void add(ArrayNode errors, String type, String message) {
    errors.addObject().put("error_type", type).put("error_message", message);
  }
}
