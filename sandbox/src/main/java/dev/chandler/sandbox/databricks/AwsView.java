package dev.chandler.sandbox.databricks;

import java.time.Instant;
import java.util.Optional;

/**
 * What Databricks can find out about a customer's AWS account. Answers reflect the current state.
 */
public interface AwsView {
  /** Databricks' own account, which assumes a workspace's role and uses its root bucket. */
  String DATABRICKS = "arn:aws:iam::414351767826:root";

  /** The Databricks role that assumes the role of a storage credential. */
  String UNITY_CATALOG =
      "arn:aws:iam::414351767826:role/unity-catalog-prod-UCMasterRole-14S5ZJVKOTYTL";

  /** The VPC and availability zone of a subnet. */
  record Subnet(String vpcId, String zone) {}

  /** Returns when the role last changed, or empty if there is no such role. */
  Optional<Instant> unchangedSince(String roleArn);

  /** Returns whether a principal may assume a role. The principal may be the role itself. */
  boolean mayAssume(String principalArn, String roleArn, String externalId);

  /** Whether a role may do an S3 action on a bucket that exists, or on a key in one. */
  boolean mayUse(String roleArn, String action, String s3Arn);

  /**
   * Returns whether the bucket exists and its policy allows {@link #DATABRICKS} the action on
   * behalf of the given Databricks account.
   */
  boolean admitsDatabricks(String accountId, String action, String s3Arn);

  Optional<Subnet> subnet(String awsAccount, String region, String id);

  /** The id of a security group's VPC; empty if there is no such group. */
  Optional<String> vpcOfSecurityGroup(String awsAccount, String region, String id);
}
