package dev.chandler.core.kind;

import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;

/**
 * A kind that exists to give access to other objects. Its blueprint must accept a reference that is
 * {@linkplain Outputs#WITHDRAWN withdrawn}, so that taking access away never waits for a
 * dependency.
 */
public interface GrantsAccess<S> extends HasAccessLists<S> {
  /**
   * Whether pods may keep the last proven credentials while this spec has not been applied yet.
   *
   * @param grants what the Account grants the namespace now
   */
  default boolean stillServes(S spec, Outputs proven, Outputs grants) {
    return true;
  }

  /**
   * Whether nothing of a spec can be applied until this reference has been available once. The last
   * applied spec stays in force meanwhile.
   */
  default boolean isEssential(Reference reference) {
    return false;
  }

  /**
   * The fields that take access away from those users of an applied spec whom the wanted spec no
   * longer names, apart from the access lists. They never name a new user, even if no user is left.
   */
  default Outputs withoutFormerUsers(String name, S applied, S wanted, Outputs proven) {
    return Outputs.NONE;
  }

  /** Whether the spec asks for more than an Account with these outputs grants the namespace. */
  default boolean exceeds(S spec, Outputs account) {
    return false;
  }
}
