package dev.chandler.sandbox.wire;

import java.util.Map;

/**
 * A permission that a call needs.
 *
 * @param owner the account that the resource is in
 * @param resourcePolicy the resource's own policy document; empty if it has none, or is in a
 *     bucket, whose policy the gateway looks up
 * @param context extra condition keys, in lower case
 * @param denial the error for a caller that lacks the permission
 */
public record Requirement(
    String action,
    String resource,
    String owner,
    String resourcePolicy,
    Map<String, String> context,
    Refused denial) {
  /** Requires the call's own permission, on a resource in the caller's account with no policy. */
  public static Requirement of(Call call, String resource) {
    return of(call, call.operation().permission(), resource);
  }

  /** Requires the given permission, on a resource in the caller's account with no policy. */
  public static Requirement of(Call call, String action, String resource) {
    return new Requirement(
        action,
        resource,
        call.account(),
        "",
        Map.of(),
        Refused.denied(call.caller(), action, resource));
  }

  /** Requires a permission that a service checks by itself, outside any one call. */
  public static Requirement on(String action, String resource, String owner, String policy) {
    return new Requirement(action, resource, owner, policy, Map.of(), Refused.denied(action));
  }

  public Requirement ownedBy(String account, String policy) {
    return new Requirement(action, resource, account, policy, context, denial);
  }

  /** Returns a copy with these condition keys, which must be in lower case. */
  public Requirement given(Map<String, String> keys) {
    return new Requirement(action, resource, owner, resourcePolicy, keys, denial);
  }
}
