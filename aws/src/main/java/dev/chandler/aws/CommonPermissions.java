package dev.chandler.aws;

/** The permissions and ARN parts that several {@link IamRequirement}s share. */
public final class CommonPermissions {
  /** The region and account that start the resource of a regional {@link Permission}. */
  public static final String HERE = "{region}:{account}:";

  /** The same for a resource that another account's policy may share with this one. */
  public static final String IN_ANY_ACCOUNT = "{region}:{anyAccount}:";

  /** The roles that Chandler makes. */
  public static final String ROLES = ":{account}:role/{name}";

  /** The condition key of the owner tag, for resources whose ARN holds no name. */
  public static final String OWNED = "aws:ResourceTag/" + Tags.OWNER;

  private CommonPermissions() {}

  public static Permission passing(String service) {
    return Permission.of("iam", "PassRole", ROLES)
        .when("StringLike", "iam:PassedToService", service);
  }

  /**
   * Allows creating a service-linked role, which the first cache, database or cluster in an account
   * does.
   */
  public static Permission linkedRole(String service, String role) {
    return Permission.of(
            "iam",
            "CreateServiceLinkedRole",
            ":{account}:role/aws-service-role/" + service + "/" + role)
        .when("StringEquals", "iam:AWSServiceName", service);
  }

  public static Permission describingKeys() {
    return Permission.of("kms", "DescribeKey", "*");
  }

  /** Allows granting a service the use of a spec's {@code kmsKeyArn}. */
  public static Permission lendingKeys() {
    return Permission.of("kms", "CreateGrant", HERE + "key/{any}")
        .when("Bool", "kms:GrantIsForAWSResource", "true");
  }
}
