package dev.chandler.sandbox.wire;

/** Whoever a policy is evaluated for. */
public sealed interface Principal permits Caller, ServicePrincipal {
  /** Returns the name by which an error quotes it. */
  String arn();
}
