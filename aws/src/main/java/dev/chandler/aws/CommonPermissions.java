package dev.chandler.aws;

/** The parts that several {@link IamRequirement}s have. */
public final class CommonPermissions {
  /** How the resource of a {@link Permission} in the Account's own region starts. */
  public static final String HERE = "{region}:{account}:";

  /** The roles that Chandler makes. */
  public static final String ROLES = ":{account}:role/{name}";

  /** The condition key for what has no name to be told by. */
  public static final String OWNED = "aws:ResourceTag/" + Tags.OWNER;

  private CommonPermissions() {}

  public static Permission passing(String service) {
    return Permission.of("iam", "PassRole", ROLES)
        .when("StringLike", "iam:PassedToService", service);
  }

  /** The first cache, database or cluster in an account makes its service's role. */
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

  /** For a spec's kmsKeyArn, which the service then uses itself. */
  public static Permission lendingKeys() {
    return Permission.of("kms", "CreateGrant", HERE + "key/{any}")
        .when("Bool", "kms:GrantIsForAWSResource", "true");
  }
}
