package dev.chandler.aws.links;

import com.google.common.base.Strings;
import com.google.common.escape.Escaper;
import com.google.common.net.PercentEscaper;
import dev.chandler.api.Subscription;
import dev.chandler.api.Wildcards;
import java.util.List;
import java.util.Set;

/**
 * One entry of a bucket's notification configuration, as S3 spells it.
 *
 * @param label what the entry is called in messages: its field in the Queue's spec, or its id in S3
 * @param prefix URL-encoded, as is {@code suffix}
 */
public record Notification(
    String label, String targetArn, List<String> events, String prefix, String suffix) {
  private static final Escaper AS_IN_EVENTS = new PercentEscaper("-_./", true);

  public static Notification of(String field, Subscription written, String queueArn) {
    var events =
        written.events().isEmpty() ? List.of(Subscription.Event.Created) : written.events();
    return new Notification(
        field,
        queueArn,
        events.stream().map(Notification::nameOf).distinct().sorted().toList(),
        encoded(Strings.nullToEmpty(written.prefix())),
        encoded(Strings.nullToEmpty(written.suffix())));
  }

  public static String encoded(String partOfKey) {
    return AS_IN_EVENTS.escape(partOfKey);
  }

  /** The event as S3 spells it. */
  public static String nameOf(Subscription.Event event) {
    return switch (event) {
      case Created -> "s3:ObjectCreated:*";
      case Removed -> "s3:ObjectRemoved:*";
      case Expired -> "s3:LifecycleExpiration:*";
      case Transitioned -> "s3:LifecycleTransition";
      case Restored -> "s3:ObjectRestore:*";
      case Tagged -> "s3:ObjectTagging:*";
    };
  }

  /** Whether one event could match both entries, which S3 refuses. */
  public boolean overlaps(Notification other) {
    return (prefix.startsWith(other.prefix) || other.prefix.startsWith(prefix))
        && (suffix.endsWith(other.suffix) || other.suffix.endsWith(suffix))
        && (events.stream().anyMatch(it -> Wildcards.anyCovers(other.events, it))
            || other.events.stream().anyMatch(it -> Wildcards.anyCovers(events, it)));
  }

  /** Whether both entries send the same events to the same place. */
  public boolean isLike(Notification other) {
    return targetArn.equals(other.targetArn)
        && Set.copyOf(events).equals(Set.copyOf(other.events))
        && prefix.equals(other.prefix)
        && suffix.equals(other.suffix);
  }

  /** Which keys the entry covers, for messages. */
  public String keys() {
    return prefix.isEmpty() && suffix.isEmpty() ? "every key" : "the keys " + prefix + "*" + suffix;
  }
}
