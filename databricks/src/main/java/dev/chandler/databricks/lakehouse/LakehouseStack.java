package dev.chandler.databricks.lakehouse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.aws.IamRole;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SecurityGroup;
import dev.chandler.aws.Statement;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.core.Outputs;
import dev.chandler.databricks.AwsResourcesStep;
import dev.chandler.databricks.Storage;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Expression;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A Lakehouse's AWS resources. If the Lakehouse creates its workspace, they include the root
 * bucket, the security group and the cross-account role. If it creates its metastore, they include
 * a bucket and a role for that.
 */
record LakehouseStack(LakehouseParts parts, Outputs made) {
  /** The EC2 actions that a workspace needs in a customer-managed VPC. */
  private static final String COMPUTE =
      """
      AssignPrivateIpAddresses AssociateIamInstanceProfile AttachVolume AuthorizeSecurityGroupEgress
      AuthorizeSecurityGroupIngress CancelSpotInstanceRequests CreateFleet CreateLaunchTemplate
      CreateLaunchTemplateVersion CreateTags CreateVolume DeleteFleets DeleteLaunchTemplate
      DeleteLaunchTemplateVersions DeleteTags DeleteVolume DescribeAvailabilityZones DescribeFleetHistory
      DescribeFleetInstances DescribeFleets DescribeIamInstanceProfileAssociations DescribeInstanceStatus
      DescribeInstances DescribeInternetGateways DescribeLaunchTemplateVersions DescribeLaunchTemplates
      DescribeNatGateways DescribeNetworkAcls DescribePrefixLists DescribeReservedInstancesOfferings
      DescribeRouteTables DescribeSecurityGroups DescribeSpotInstanceRequests DescribeSpotPriceHistory
      DescribeSubnets DescribeVolumes DescribeVpcAttribute DescribeVpcs DetachVolume
      DisassociateIamInstanceProfile GetLaunchTemplateData GetSpotPlacementScores ModifyFleet
      ModifyLaunchTemplate ReplaceIamInstanceProfileAssociation RequestSpotInstances
      RevokeSecurityGroupEgress RevokeSecurityGroupIngress RunInstances TerminateInstances
      """;

  AwsResourcesStep step() {
    var spec = parts.spec();
    var resources = new ArrayList<Resource>();
    var outputs = new HashMap<String, Expression>();
    if (!parts.place().adopted()) {
      resources.addAll(bucket("root", parts.rootBucket(), List.of(rootAccess())));
      resources.add(securityGroup());
      outputs.put("securityGroupId", resources.getLast().attribute("id"));
      if (spec.credentialsId() == null) {
        resources.addAll(crossAccountRole());
      }
    }
    if (!made.is(MetastoreStep.JOINS)) {
      var samples =
          Statement.allow(
              Statement.actions("s3", "GetObject GetObjectVersion ListBucket GetBucketLocation"),
              Storage.bucketAndObjects("databricks-datasets-oregon"));
      resources.addAll(bucket("metastore", parts.storage().place(), List.of()));
      resources.addAll(
          parts
              .storage()
              .roleResources("metastore", made, spec.sampleData() ? List.of(samples) : List.of()));
    }
    // The workspace's role is in use, so an edit that removes it needs an approval too.
    var precious =
        Set.of("aws_s3_bucket.root", "aws_s3_bucket.metastore", "aws_iam_role.workspace");
    return new AwsResourcesStep(
        parts.place(),
        new Stack(parts.place().account().provider(), resources, outputs, precious),
        List.of(parts.rootBucket(), parts.storage().place()),
        spec.forceDestroy());
  }

  private List<Resource> bucket(String label, Placement place, List<Statement> policy) {
    var spec = parts.spec();
    return BucketKind.resources(
        label,
        place,
        spec.versioning(),
        JsonNodeFactory.instance.objectNode().put("force_destroy", spec.forceDestroy()),
        policy);
  }

  /**
   * Lets Databricks use the root bucket. Without the condition, any Databricks customer could use
   * this bucket for their own workspace.
   */
  private Statement rootAccess() {
    return new Statement(
        "Allow",
        Map.of("AWS", Storage.DATABRICKS + "root"),
        Statement.actions(
            "s3", "GetObject GetObjectVersion PutObject DeleteObject ListBucket GetBucketLocation"),
        Storage.bucketAndObjects(parts.rootBucket().name()),
        Map.of(
            "StringEquals", Map.of("aws:PrincipalTag/DatabricksAccountId", databricksAccount())));
  }

  private List<Resource> crossAccountRole() {
    var trust =
        Statement.assumedBy("AWS", Storage.DATABRICKS + "root")
            .when(Map.of("StringEquals", Map.of("sts:ExternalId", databricksAccount())));
    var spot =
        Statement.allow(
                Statement.actions("iam", "CreateServiceLinkedRole PutRolePolicy"),
                List.of(
                    "arn:aws:iam::*:role/aws-service-role/spot.amazonaws.com/AWSServiceRoleForEC2Spot"))
            .when(Map.of("StringLike", Map.of("iam:AWSServiceName", "spot.amazonaws.com")));
    return IamRole.withPermissions(
        "workspace",
        parts.named(""),
        List.of(trust),
        List.of(Statement.allow(Statement.actions("ec2", COMPUTE), List.of("*")), spot));
  }

  /**
   * Returns the clusters' security group. The egress ports are for the control plane, the legacy
   * metastore, PrivateLink and the compliance security profile.
   */
  private Resource securityGroup() {
    var among = List.of(rule("tcp", 0, 65_535, true), rule("udp", 0, 65_535, true));
    var out =
        Stream.concat(
            among.stream(),
            Stream.of(
                rule("tcp", 443, 443, false),
                rule("tcp", 2443, 2443, false),
                rule("tcp", 3306, 3306, false),
                rule("tcp", 6666, 6666, false),
                rule("tcp", 8443, 8451, false)));
    var name = "databricks-" + parts.derived();
    return SecurityGroup.named(
        parts.place(),
        name,
        made.text("vpcId").orElse(Storage.UNKNOWN),
        Block.of("description", "The clusters of " + name)
            .and("ingress", among)
            .and("egress", out.toList()));
  }

  /** In OpenTofu's JSON syntax a rule is an object, so every attribute must be given. */
  private static Block rule(String protocol, int from, int to, boolean self) {
    return new Block(
        Map.of(
            "description",
            self ? "Among themselves" : "Databricks",
            "protocol",
            protocol,
            "from_port",
            from,
            "to_port",
            to,
            "self",
            self,
            "cidr_blocks",
            self ? List.of() : List.of("0.0.0.0/0"),
            "ipv6_cidr_blocks",
            List.of(),
            "prefix_list_ids",
            List.of(),
            "security_groups",
            List.of()));
  }

  private String databricksAccount() {
    return made.text(LakehouseParts.ACCOUNT_ID).orElse(Storage.UNKNOWN);
  }
}
