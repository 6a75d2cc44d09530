package dev.chandler.reconciler;

import com.google.common.collect.Lists;
import dev.chandler.api.Rollout;
import dev.chandler.manifests.ObjectKey;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Decides which users may take a revision next. The answer depends only on the users' statuses, so
 * every shard and every new leader computes the same queue, and nothing is stored.
 */
record RolloutQueue(String revision, Rollout rules, List<User> users) {
  /** How a user's last reconcile ended. */
  public enum Standing {
    GOING,
    AWAITING_APPROVAL,
    FAILED
  }

  /**
   * An object that uses the rolled-out object, and has worked with some revision of it.
   *
   * @param target the revision that the user follows
   */
  record User(ObjectKey key, String applied, String target, Standing standing) {}

  /** The users with this standing that have tried the revision, and now wait for a person. */
  List<User> stalled(Standing standing) {
    return behind().filter(it -> isTrying(it) && it.standing() == standing).toList();
  }

  boolean isStopped() {
    return stalled(Standing.FAILED).size() > rules.toleratedFailures();
  }

  /** The users that are applying the revision, followed by those that have not started. */
  List<User> queue() {
    return behind().filter(it -> !isTrying(it) || it.standing() == Standing.GOING).toList();
  }

  /**
   * The users that block this user: one of them must change before its turn can come. Empty if it
   * is this user's turn.
   */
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
