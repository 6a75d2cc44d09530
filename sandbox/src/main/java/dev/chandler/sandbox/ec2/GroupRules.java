package dev.chandler.sandbox.ec2;

import dev.chandler.sandbox.wire.Refused;
import java.io.IOException;
import java.util.Map;
import java.util.regex.Pattern;

/** The checks on security groups that EC2 makes and moto does not. */
record GroupRules(MotoEc2 ec2, GroupUsers users) {
  private static final String CHARACTERS = "a-zA-Z0-9. _-:/()#,@[]+=&;{}!$*";
  private static final Pattern TEXT = Pattern.compile("[\\w. :/()#,@\\[\\]+=&;{}!$*-]{0,255}");
  private static final Pattern SOURCE =
      Pattern.compile("IpPermissions\\.\\d+\\.Groups\\.\\d+\\.GroupId");

  void check(String action, Map<String, String> parameters) throws IOException {
    switch (action) {
      case "CreateSecurityGroup" -> creation(parameters);
      case "AuthorizeSecurityGroupIngress", "AuthorizeSecurityGroupEgress" -> rules(parameters);
      case "DeleteSecurityGroup" -> deletion(parameters.getOrDefault("GroupId", ""));
      default -> {}
    }
  }

  private void creation(Map<String, String> parameters) throws IOException {
    var name = parameters.getOrDefault("GroupName", "");
    text("security group name", name);
    text("security group description", parameters.getOrDefault("GroupDescription", ""));
    if (name.startsWith("sg-")) {
      throw new Refused(400, "InvalidParameterValue", "Group names may not be in the format sg-*.");
    }
    var vpcId = parameters.get("VpcId");
    if (vpcId != null && ec2.find("DescribeVpcs", "vpcSet", "vpc-id", vpcId).isEmpty()) {
      throw new Refused(400, "InvalidVpcID.NotFound", "The vpc ID '" + vpcId + "' does not exist");
    }
  }

  /**
   * Validates all rules up front. Otherwise moto would keep the rules before an invalid one, while
   * the journal would omit the whole failed call.
   */
  private void rules(Map<String, String> parameters) throws IOException {
    for (var parameter : parameters.entrySet()) {
      if (parameter.getKey().endsWith(".Description")) {
        text("rule description", parameter.getValue());
      } else if (SOURCE.matcher(parameter.getKey()).matches()
          && !vpcOf(parameter.getValue()).equals(vpcOf(parameters.getOrDefault("GroupId", "")))) {
        throw new Refused(
            400,
            "InvalidGroup.NotFound",
            "You have specified two resources that belong to different networks.");
      }
    }
  }

  private void deletion(String id) throws IOException {
    if (id.isEmpty()) {
      return;
    }
    var admitted =
        ec2.find("DescribeSecurityGroups", "securityGroupInfo", "vpc-id", vpcOf(id)).stream()
            .filter(other -> !other.text("groupId").equals(id))
            .anyMatch(other -> other.texts("groupId").contains(id));
    if (admitted || users.anyIn(id)) {
      throw new Refused(400, "DependencyViolation", "resource " + id + " has a dependent object");
    }
  }

  private String vpcOf(String id) throws IOException {
    return new Networks(ec2.moto())
        .securityGroup(ec2.account(), ec2.region(), id)
        .orElseThrow(
            () ->
                new Refused(
                    400, "InvalidGroup.NotFound", "The security group '" + id + "' does not exist"))
        .vpcId();
  }

  private static void text(String what, String value) {
    if (!TEXT.matcher(value).matches()) {
      throw new Refused(
          400,
          "InvalidParameterValue",
          "Invalid %s. It must have fewer than 256 characters, from the following set: %s"
              .formatted(what, CHARACTERS));
    }
  }
}
