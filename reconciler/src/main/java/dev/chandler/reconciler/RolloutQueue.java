package dev.chandler.reconciler;

import com.google.common.collect.Lists;
import dev.chandler.api.Rollout;
import dev.chandler.manifests.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whose turn it is to take a revision. It is a function of the users' statuses alone, so every
 * shard and every new leader finds the same, and nothing is stored.
 */
record RolloutQueue(String revision, Rollout rules, List<User> users) {
  /** How a user's last pass ended. */
  public enum Standing {
    GOING,
    AWAITING_APPROVAL,
    FAILED
  }

  /**
   * An object that has worked with some revision.
   *
   * @param target the revision that it follows
   */
  record User(ObjectKey key, String applied, String target, Standing standing) {}

  /** Those that have tried the revision, and wait for a person. */
  List<User> stalled(Standing standing) {
    return behind().filter(it -> isTrying(it) && it.standing() == standing).toList();
  }

  boolean isStopped() {
    return stalled(Standing.FAILED).size() > rules.toleratedFailures();
  }

  /** Those at work first, and then those to come. */
  List<User> queue() {
    return behind().filter(it -> !isTrying(it) || it.standing() == Standing.GOING).toList();
  }

  /** Empty if it is this user's turn. Otherwise one of these must change before it can be. */
  List<ObjectKey> ahead(ObjectKey key) {
    if (isStopped()) {
      return Lists.transform(stalled(Standing.FAILED), User::key);
    }
    var queue = Lists.transform(queue(), User::key);
    int place = queue.indexOf(key);
    return place < rules.atOnce() ? List.of() : queue.subList(place - rules.atOnce(), place);
  }

  private Stream<User> behind() {
    return users.stream()
        .filter(it -> !it.applied().equals(revision))
        .sorted(
            Comparator.comparing((User it) -> !isTrying(it))
                .thenComparing(it -> it.key().toString()));
  }

  private boolean isTrying(User user) {
    return user.target().equals(revision);
  }
}
