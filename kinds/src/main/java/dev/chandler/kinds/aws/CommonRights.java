package dev.chandler.kinds.aws;

/** The parts that several {@link Need}s have. */
public final class CommonRights {
  /** How the resource of a {@link Right} in the Account's own region starts. */
  public static final String HERE = "{region}:{account}:";

  /** The roles that Chandler makes. */
  public static final String ROLES = ":{account}:role/{name}";

  /** The condition key for what has no name to be told by. */
  public static final String OWNED = "aws:ResourceTag/" + Tags.OWNER;

  private CommonRights() {}

  public static Right passing(String service) {
    return Right.of("iam", "PassRole", ROLES).when("StringLike", "iam:PassedToService", service);
  }

  /** The first cache, database or cluster in an account makes its service's role. */
  public static Right linkedRole(String service, String role) {
    return Right.of(
            "iam",
            "CreateServiceLinkedRole",
            ":{account}:role/aws-service-role/" + service + "/" + role)
        .when("StringEquals", "iam:AWSServiceName", service);
  }

  public static Right describingKeys() {
    return Right.of("kms", "DescribeKey", "*");
  }

  /** For a spec's kmsKeyArn, which the service then uses itself. */
  public static Right lendingKeys() {
    return Right.of("kms", "CreateGrant", HERE + "key/{any}")
        .when("Bool", "kms:GrantIsForAWSResource", "true");
  }
}
