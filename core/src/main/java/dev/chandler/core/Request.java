package dev.chandler.core;

import java.util.List;

/**
 * What one object asks of another that it uses, such as a statement in the other's policy. Only the
 * owner ever writes its own resource: the user keeps the request in its Ledger, the owner reads it
 * there, and the owner's outputs carry the {@link Answer}.
 *
 * @param id starts with the user's namespace and a slash, and changes whenever the request does
 * @param purpose what the owner is to do, such as "send its events to the queue"
 * @param terms what the owner's kind needs to know. Its {@code extent} is how much of the owner's
 *     resource the user wants, which the owner's {@code sharedWith} must cover.
 */
public record Request(String id, Reference owner, String purpose, Bond bond, Outputs terms) {

  /** How the user depends on the owner. */
  public enum Bond {
    /** The user works without an answer. The request only tells the owner about the user. */
    TOLD,
    /** The user is not Ready until the owner has granted the request. */
    AWAITED,
    /** The user's resource needs the owner's, which must therefore not be destroyed first. */
    PINNED,
    /** Both {@link #AWAITED} and {@link #PINNED}. */
    PINNED_AND_AWAITED
  }

  public static Request of(Address user, Reference owner, String purpose, Bond bond, Object terms) {
    var outputs = Outputs.of(terms);
    var digest = Json.digest(List.of(user, owner, bond, outputs)).substring(0, 16);
    return new Request(user.namespace() + "/" + digest, owner, purpose, bond, outputs);
  }

  public boolean pins() {
    return bond == Bond.PINNED || bond == Bond.PINNED_AND_AWAITED;
  }

  public boolean awaits() {
    return bond == Bond.AWAITED || bond == Bond.PINNED_AND_AWAITED;
  }
}
