package dev.chandler.core;

import java.util.Map;

/**
 * A {@link Request} as its owner knows it.
 *
 * @param permitted whether the owner's {@code sharedWith} now covers it
 */
public record ReceivedRequest(User user, Request request, boolean permitted) {

  /**
   * The object that made a request.
   *
   * @param revision the {@link Requests#revision} of its Ledger when the request was read
   * @param labels those of its namespace, which stand in for the namespace once that is deleted
   * @param retained whether the object has been deleted while its resource was kept. Nothing then
   *     reconciles that resource, so a withdrawal is the owner's work.
   */
  public record User(
      Address address, String revision, Map<String, String> labels, boolean retained) {}

  /** Whether the user still has what it asked for, although it may not, and cannot give it up. */
  public boolean mustBeRevoked() {
    return user.retained() && !permitted;
  }
}
