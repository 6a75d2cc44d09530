package dev.chandler.api;

/** The annotations that control what Chandler does with an object, a workload or a pod. */
public final class Annotations {
  /**
   * Approves the held plan whose id is the value. Setting it needs the RBAC verb {@code approve}.
   */
  public static final String APPROVE = Api.GROUP + "/approve";

  /** Any new value triggers a reconcile that compares the object with the cloud. */
  public static final String RECONCILE = Api.GROUP + "/reconcile";

  /**
   * On an Account: the id of the cluster that should take over the Account's state. The operator
   * removes the annotation after the takeover.
   */
  public static final String TAKEOVER = Api.GROUP + "/takeover";

  /**
   * Lets the object {@code [NAMESPACE/]NAME} take this one's resource. Deleting this object then
   * destroys nothing. Setting it needs the RBAC verb {@code delete}.
   */
  public static final String MOVE_TO = Api.GROUP + "/move-to";

  /** Makes a new object take the resource of {@code [NAMESPACE/]NAME}, and create none. */
  public static final String MOVED_FROM = Api.GROUP + "/moved-from";

  /** Says who asked for an object's last changes. The operator's webhook writes it. */
  public static final String ASKED_BY = Api.GROUP + "/asked-by";

  /** Any new value rotates the object's generated password. */
  public static final String ROTATE = Api.GROUP + "/rotate";

  /** On a pod: the objects that the pod waits for, and whose Secrets are wired into it. */
  public static final String USES = Api.GROUP + "/uses";

  /** On a pod template. The operator changes it to start a rollout. */
  public static final String CHECKSUM = Api.GROUP + "/checksum";

  /**
   * Set to false on a workload or its pod template, this stops Chandler from rolling the workload.
   */
  public static final String ROLL = Api.GROUP + "/roll";

  /**
   * On a namespace, written by the operator: its UID, and the Accounts whose {@code spec.ephemeral}
   * it has matched since its creation.
   */
  public static final String EPHEMERAL = Api.GROUP + "/ephemeral";

  /** On an ephemeral namespace: a date or a time before which its ttl does not end. */
  public static final String KEEP_UNTIL = Api.GROUP + "/keep-until";

  private Annotations() {}
}
