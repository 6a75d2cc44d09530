package dev.chandler.sandbox;

/** What a sandbox runs besides its control plane and its cloud. The mode is fixed at creation. */
public enum SandboxMode {
  /** The stand-in node and the operator. */
  FULL,

  /** The stand-in node, without the operator. */
  BARE,

  /**
   * Neither the stand-in node nor the operator: a real kubelet joins the cluster. The API server
   * takes port 443, so this mode needs its own network namespace, as {@code scripts/node.sh}
   * creates.
   */
  NO_NODE
}
