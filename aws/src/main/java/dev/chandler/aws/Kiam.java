package dev.chandler.aws;

/** The annotations of kiam and kube2iam. */
public final class Kiam {
  /** On a pod: the role that it asks for. */
  public static final String ROLE = "iam.amazonaws.com/role";

  public static final String SESSION_NAME = "iam.amazonaws.com/session-name";
  public static final String EXTERNAL_ID = "iam.amazonaws.com/external-id";

  /** On a namespace, for kiam: a regular expression for the roles that its pods may assume. */
  public static final String PERMITTED = "iam.amazonaws.com/permitted";

  /** On a namespace, for kube2iam: a JSON list of the roles that its pods may assume. */
  public static final String ALLOWED_ROLES = "iam.amazonaws.com/allowed-roles";

  private Kiam() {}
}
