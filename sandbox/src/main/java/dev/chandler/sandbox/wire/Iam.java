package dev.chandler.sandbox.wire;

import java.io.IOException;

/**
 * IAM's checks, for emulated services. For example, a Kafka broker needs them because its clients
 * present their credentials to the broker instead of calling the gateway.
 */
public interface Iam {
  /**
   * Returns the signer of a request.
   *
   * @throws Refused unless the key and the signature are valid
   */
  Caller identify(Request request);

  /** Whether a caller may do something to a resource that has no policy of its own. */
  boolean allows(Caller caller, String action, String arn) throws IOException;

  /** Whether a principal has a permission, going by its own policies and the resource's. */
  boolean allows(Principal principal, Requirement needed) throws IOException;

  /** Returns whether a role exists and has propagated. A new role may not be visible yet. */
  boolean hasRole(String arn) throws IOException;

  /** Returns whether a role exists, and its trust policy lets the service assume it. */
  boolean mayAssume(ServicePrincipal service, String roleArn) throws IOException;

  /** Returns whether a role's trust policy allows a service the action, ignoring conditions. */
  boolean trustNames(String roleArn, String service, String action) throws IOException;
}
