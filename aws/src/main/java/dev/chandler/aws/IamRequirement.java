package dev.chandler.aws;

import dev.chandler.api.AccountSpec;
import java.util.List;
import java.util.Set;

/**
 * Something that an Account's role must be allowed to manage. Its rights cover the provider's calls
 * as well as Chandler's own, and those that a service makes in the caller's name. Implement it as a
 * record, so that kinds which share one name equal values.
 */
public interface IamRequirement {
  /** Ends the name of a managed policy in IAM, and so must not change. Needs may share one. */
  String policy();

  /** With their placeholders still open. */
  List<Permission> rights(AccountSpec spec);

  /** Whether it is of no use in an Account that has no network. */
  default boolean isInANetwork() {
    return false;
  }

  /** Actions whose denial is a way to guard data, and stops nothing but a deletion. */
  default Set<String> destructive() {
    return Set.of();
  }
}
