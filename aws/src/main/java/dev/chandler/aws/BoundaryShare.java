package dev.chandler.aws;

/**
 * A permission that a kind adds to the permissions boundary which {@code account bootstrap} writes.
 *
 * @param purpose also orders the boundary's statements, so that their order does not depend on the
 *     order of the kinds
 */
public record BoundaryShare(Purpose purpose, Permission permission) {
  /** Why a role needs the permission. */
  public enum Purpose {
    /** To use a resource's data. */
    DATA,
    /** To use the KMS key that encrypts the data. */
    KEYS,
    /** For a role that an AWS service assumes. */
    SERVICE_ROLE,
    /**
     * For a role that Databricks assumes. The boundary includes these permissions only on request.
     */
    DATABRICKS
  }

  /** Lets a role use any KMS key, but only through this service. */
  public static BoundaryShare keysThrough(String service) {
    return new BoundaryShare(
        Purpose.KEYS,
        Permission.of("kms", "Decrypt GenerateDataKey", "*")
            .when("StringLike", "kms:ViaService", service + ".*"));
  }
}
