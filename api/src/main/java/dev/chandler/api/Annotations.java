package dev.chandler.api;

/** The annotations with which people ask things of an object. */
public final class Annotations {
  /** The id of the one plan that may lose data. Setting it needs the RBAC verb {@code approve}. */
  public static final String APPROVE = Api.GROUP + "/approve";

  /** Any new value makes the object be compared with the cloud now. */
  public static final String RECONCILE = Api.GROUP + "/reconcile";

  /** On an Account: the id of the cluster that is to own its state. It is removed once done. */
  public static final String TAKEOVER = Api.GROUP + "/takeover";

  /** Any new value changes a generated password. */
  public static final String ROTATE = Api.GROUP + "/rotate";

  /** On a pod: the objects that it waits for, and is wired to. */
  public static final String USES = Api.GROUP + "/uses";

  /** On a pod template. The operator changes it to start a rollout. */
  public static final String CHECKSUM = Api.GROUP + "/checksum";

  /** With the value false, on a workload or its pod template: never roll it. */
  public static final String ROLL = Api.GROUP + "/roll";

  private Annotations() {}
}
