package dev.chandler.sdk;

/**
 * Which calls of {@code reconcile} share a queue. The calls in one queue run one at a time, in the
 * order of their changes.
 */
public enum Order {
  /** Each object has its own queue. */
  PER_OBJECT,
  /** The objects of one kind in one namespace share a queue. */
  PER_NAMESPACE,
  /** All objects of one kind share a queue. */
  PER_KIND,
  /** All rules in the module that choose this order share one queue. */
  GLOBAL
}
