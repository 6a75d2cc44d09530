package dev.chandler.sandbox;

/** What a sandbox holds besides its control plane and its cloud. It is chosen once. */
public enum SandboxMode {
  /** The stand-in node and the operator. */
  FULL,

  /** The stand-in node. */
  BARE,

  /**
   * Nothing: a real kubelet joins it. It takes port 443, so it is for a network namespace of its
   * own, as {@code scripts/node.sh} makes.
   */
  NO_NODE
}
