package dev.chandler.reconciler.history;

import static java.util.stream.Collectors.groupingBy;

import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.history.History.Fact;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/**
 * Deletes the histories of objects that have gone: after a while, and sooner if there are too many.
 *
 * @param exists whether an object exists. It must not wrongly say no.
 * @param namespaceExists the same for a namespace, by its name and UID
 */
public record HistoryExpiry(
    Histories histories, Predicate<ObjectKey> exists, BiPredicate<String, String> namespaceExists) {
  public static final Duration LIFETIME = Duration.ofDays(90);

  /** For each {@link Worth} in one namespace. */
  public static final int MOST_IN_A_NAMESPACE = 100;

  /** For each {@link Worth} in all the namespaces that have been deleted. */
  static final int MOST_IN_DELETED_NAMESPACES = 1000;

  /**
   * Each has its own quota, so that objects which cost nothing to make push out only their like.
   */
  private enum Worth {
    NOTHING_DONE,
    APPLIED,
    APPROVED;

    static Worth of(History history) {
      if (history.items().stream().anyMatch(History.Item::hasApproval)) {
        return APPROVED;
      }
      return history.entries().stream().anyMatch(it -> !it.actions().isEmpty())
          ? APPLIED
          : NOTHING_DONE;
    }
  }

  /** The namespace is empty for those of deleted namespaces. */
  private record Quota(Optional<String> namespace, Worth worth) {
    int size() {
      return namespace.isPresent() ? MOST_IN_A_NAMESPACE : MOST_IN_DELETED_NAMESPACES;
    }
  }

  private record Gone(History.Key key, String version, Instant since, Quota quota) {}

  /**
   * Deletes what is due. A history that has been written since it was read is not deleted.
   *
   * @param namespace empty for all
   */
  public void sweep(Optional<String> namespace) {
    var gone = new ArrayList<Gone>();
    histories.store().forEach(namespace, it -> ifGone(it).ifPresent(gone::add));
    var oldest = histories.clock().instant().minus(LIFETIME);
    gone.sort(Comparator.comparing(Gone::since).reversed());
    gone.stream()
        .collect(groupingBy(Gone::quota))
        .forEach(
            (quota, newestFirst) -> {
              for (int i = 0; i < newestFirst.size(); i++) {
                if (i >= quota.size() || newestFirst.get(i).since().isBefore(oldest)) {
                  delete(newestFirst.get(i));
                }
              }
            });
  }

  private Optional<Gone> ifGone(HistoryStore.Stored listed) {
    var key = listed.history().key();
    var namespace =
        Optional.of(key.object().namespace())
            .filter(it -> it.isEmpty() || namespaceExists.test(it, key.namespaceUid()));
    var stored = Optional.of(listed);
    if (listed.history().goneAt() == null) {
      if (namespace.isPresent() && exists.test(key.object())) {
        return Optional.empty();
      }
      var uid = listed.history().facts().getOrDefault(Fact.UID, "");
      histories.update(key, it -> markGone(it, uid, namespace.isPresent()));
      stored = histories.store().read(key);
    }
    return stored.flatMap(
        it ->
            Optional.ofNullable(it.history().goneAt())
                .map(
                    since ->
                        new Gone(
                            key,
                            it.version(),
                            Instant.parse(since),
                            new Quota(namespace, Worth.of(it.history())))));
  }

  /** Another object may have taken the name since the history was listed. */
  private static void markGone(HistoryDraft history, String uid, boolean namespaceIsLeft) {
    if (history.fact(Fact.UID).equals(uid)) {
      new UnseenEnd(history).close(namespaceIsLeft);
      history.deleters = List.of();
      history.gone();
    }
  }

  private void delete(Gone gone) {
    try {
      histories.store().delete(gone.key(), gone.version());
    } catch (RuntimeException e) {
      Histories.warn(gone.key(), e);
    }
  }
}
