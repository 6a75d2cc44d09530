package dev.chandler.aws.bucket;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Address;
import dev.chandler.core.Answer;
import dev.chandler.core.ReceivedRequest;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.function.Function;

/**
 * Decides which Queues' entries a bucket's notification configuration has. What is there stays in
 * preference to what is new, so a Queue whose edit is refused keeps its earlier entries.
 *
 * @param entries each Queue's entries
 * @param refusals by the id of the request
 */
record NotificationMerge(
    SequencedMap<Address, List<Notification>> entries, Map<String, Answer> refusals) {
  private static final int MOST_ENTRIES = 100;
  private static final String RETAINED =
      " (deleted, but retained; to release its events, declare it again with no subscriptions)";

  /**
   * Merges the requests.
   *
   * @param foreign the entries that Chandler did not make, which always stay
   * @param present gives the entries that a Queue has now
   * @param frozen the Queues that must keep just those, as must those that have been deleted
   */
  static NotificationMerge of(
      Address bucket,
      List<ReceivedRequest> requests,
      List<Notification> foreign,
      Function<Address, List<Notification>> present,
      Set<Address> frozen) {
    var entries = new LinkedHashMap<Address, List<Notification>>();
    var wanted = new LinkedHashMap<Address, List<Notification>>();
    for (var request : requests) {
      var user = request.user().address();
      // What is kept must still be within the prefix that is shared.
      var shared = Notification.encoded(request.limits().text("prefix").orElse(""));
      var kept =
          present.apply(user).stream()
              .filter(
                  it -> it.prefix().startsWith(shared) && foreign.stream().noneMatch(it::overlaps))
              .toList();
      entries.put(user, kept);
      wanted.put(
          user,
          frozen.contains(user) || !request.user().isLive()
              ? kept
              : Terms.of(request).notifications().stream()
                  .filter(it -> foreign.stream().noneMatch(it::isLike))
                  .toList());
    }
    var retained =
        requests.stream()
            .map(ReceivedRequest::user)
            .filter(ReceivedRequest.User::retained)
            .map(ReceivedRequest.User::address)
            .collect(toSet());
    var objections = new Objections(bucket, foreign, retained);
    // Taking all at once lets two Queues swap their prefixes.
    if (wanted.keySet().stream()
        .allMatch(it -> objections.to(it, requireNonNull(wanted.get(it)), wanted).isEmpty())) {
      return new NotificationMerge(wanted, Map.of());
    }
    var refusals = new HashMap<String, Answer>();
    // Each pass may free keys that a Queue was refused in the pass before.
    for (int refused = -1; refused != refusals.size(); ) {
      refused = refusals.size();
      refusals.clear();
      for (var request : requests) {
        var user = request.user().address();
        var own = requireNonNull(wanted.get(user));
        objections
            .to(user, own, entries)
            .ifPresentOrElse(
                it -> refusals.put(request.request().id(), it), () -> entries.put(user, own));
      }
    }
    return new NotificationMerge(entries, refusals);
  }

  private record Objections(Address bucket, List<Notification> foreign, Set<Address> retained) {

    Optional<Answer> to(
        Address user, List<Notification> own, Map<Address, List<Notification>> all) {
      var others = ArrayListMultimap.<String, Notification>create();
      foreign.forEach(
          it -> others.put("the notification " + it.label() + ", which Chandler did not make", it));
      all.forEach(
          (other, theirs) -> {
            if (!other.equals(user)) {
              others.putAll(nameOf(other, user), theirs);
            }
          });
      if (others.size() + own.size() > MOST_ENTRIES) {
        return Optional.of(
            new Answer(
                bucket.describe()
                    + " would have over "
                    + MOST_ENTRIES
                    + " notifications, which S3 refuses",
                "Remove a subscription."));
      }
      return own.stream()
          .flatMap(
              entry ->
                  others.entries().stream()
                      .filter(it -> entry.overlaps(it.getValue()))
                      .map(it -> overlap(entry, it.getKey(), it.getValue())))
          .min(Comparator.comparing(Answer::refusal));
    }

    /** One tenant does not learn the names of another's objects. */
    private String nameOf(Address other, Address reader) {
      return other.namespace().equals(reader.namespace())
              || reader.namespace().equals(bucket.namespace())
          ? "a subscription of " + other.describe() + (retained.contains(other) ? RETAINED : "")
          : "a subscription from another namespace";
    }

    private Answer overlap(Notification entry, String whose, Notification other) {
      return new Answer(
          "%s: overlaps %s, which has the same events of %s for %s"
              .formatted(entry.label(), whose, bucket.describe(), other.keys()),
          "S3 sends each event to one place, so change the prefix, suffix or events.");
    }
  }
}
