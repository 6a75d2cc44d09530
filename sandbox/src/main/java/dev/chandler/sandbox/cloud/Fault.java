package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.wire.Operation;

/**
 * A fault that a test injects into the gateway.
 *
 * @param action a regular expression that must match the whole action name
 * @param resource text that the call's resource must contain
 * @param writesOnly whether read-only calls are exempt
 * @param skip how many matching calls are let through first
 * @param times how many matching calls are affected after those
 */
public record Fault(
    Effect effect, String action, String resource, boolean writesOnly, int skip, int times) {
  /** What the fault does to an affected call. */
  public enum Effect {
    THROTTLE,
    SERVER_ERROR,
    DENY,
    /** Fails as IAM does when a policy names a role that has not propagated yet. */
    INVALID_PRINCIPAL,
    /** Fails as ElastiCache does while a parameter group is still attached. */
    IN_USE,
    /** The call is held until the fault is lifted, and then carried out. */
    STALL,
    /**
     * The call is held until the fault is lifted, and then dropped as if it had never been sent.
     */
    STALL_AND_DROP,
    /** The call is carried out, but its reply is held until the fault is lifted. */
    STALL_REPLY,
    /** The call is carried out, but the connection closes with no reply. */
    LOSE_REPLY
  }

  /** Returns a fault that affects every matching call. */
  public static Fault of(Effect effect, String action, String resource) {
    return new Fault(effect, action, resource, false, 0, Integer.MAX_VALUE);
  }

  public Fault limitedTo(int calls) {
    return new Fault(effect, action, resource, writesOnly, skip, calls);
  }

  public Fault after(int calls) {
    return new Fault(effect, action, resource, writesOnly, calls, times);
  }

  public Fault onWrites() {
    return new Fault(effect, action, resource, true, skip, times);
  }

  boolean matches(Operation operation) {
    return operation.action().matches(action)
        && operation.resource().contains(resource)
        && (operation.isWrite() || !writesOnly);
  }
}
