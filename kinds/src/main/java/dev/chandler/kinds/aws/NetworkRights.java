package dev.chandler.kinds.aws;

import static dev.chandler.kinds.aws.CommonRights.HERE;
import static dev.chandler.kinds.aws.CommonRights.OWNED;

import dev.chandler.api.AccountSpec;
import java.util.List;

/**
 * The rights to manage security groups. A group's ARN does not hold its name, so the owner tag
 * stands for the prefix.
 */
public record NetworkRights() implements Need {
  @Override
  public String policy() {
    return "network";
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    var groups = HERE + "security-group/{any}";
    return List.of(
        Right.of(
            "ec2",
            "DescribeNetworkInterfaces DescribeSecurityGroups DescribeSubnets DescribeVpcs",
            "*"),
        Right.of("ec2", "CreateSecurityGroup", groups).alsoOn("ec2", "{region}:*:vpc/*"),
        Right.of("ec2", "CreateTags", groups)
            .when("StringEquals", "ec2:CreateAction", "CreateSecurityGroup"),
        Right.of(
                "ec2",
                """
                    AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress CreateTags
                    DeleteSecurityGroup DeleteTags RevokeSecurityGroupEgress RevokeSecurityGroupIngress
                    """,
                groups)
            .when("StringLike", OWNED, "{any}"),
        Right.of(
            "ec2",
            "AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress",
            HERE + "security-group-rule/{any}"));
  }
}
