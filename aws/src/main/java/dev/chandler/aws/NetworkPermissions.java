package dev.chandler.aws;

import static dev.chandler.aws.CommonPermissions.HERE;
import static dev.chandler.aws.CommonPermissions.OWNED;

import dev.chandler.api.AccountSpec;
import java.util.List;

/**
 * The permissions to manage security groups. A group's ARN does not hold its name, so they are
 * limited by the owner tag instead of the name prefix.
 */
public record NetworkPermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "network";
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    var groups = HERE + "security-group/{any}";
    return List.of(
        Permission.of(
            "ec2",
            "DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeVpcs",
            "*"),
        Permission.of("ec2", "CreateSecurityGroup", groups).alsoOn("ec2", "{region}:*:vpc/*"),
        Permission.of("ec2", "CreateTags", groups)
            .when("StringEquals", "ec2:CreateAction", "CreateSecurityGroup"),
        Permission.of(
                "ec2",
                """
                    AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress CreateTags
                    DeleteSecurityGroup DeleteTags RevokeSecurityGroupEgress RevokeSecurityGroupIngress
                    """,
                groups)
            .when("StringLike", OWNED, "{any}"),
        Permission.of(
            "ec2",
            "AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress",
            HERE + "security-group-rule/{any}"));
  }
}
