package dev.chandler.core;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.util.List;
import java.util.stream.Stream;

/** How the cloud differs from a spec, as the actions that would make it match. */
public record Differences(List<Action> actions) {
  /** The tags with which Chandler marks what it owns. No spec has them, so they never differ. */
  private static final String OWN_TAGS = "tags.chandler.dev/";

  /** Leaves out of a plan's actions what is only Chandler's own bookkeeping. */
  static Differences in(List<Action> planned) {
    return new Differences(planned.stream().flatMap(Differences::ofTheSpec).toList());
  }

  private static Stream<Action> ofTheSpec(Action action) {
    var fields =
        action.differences().stream().filter(it -> !it.field().startsWith(OWN_TAGS)).toList();
    var isBookkeeping =
        switch (action.verb()) {
          case FORGET -> true;
          case ADOPT, IMPORT -> fields.isEmpty();
          case UPDATE -> fields.isEmpty() && !action.differences().isEmpty();
          default -> false;
        };
    return isBookkeeping
        ? Stream.empty()
        : Stream.of(
            new Action(
                action.verb(), action.resource(), action.losesData(), fields, action.review()));
  }

  public boolean isEmpty() {
    return actions.isEmpty();
  }

  /** One sentence for each difference, with each value cut to this length. Secrets are masked. */
  public List<String> sentences(int longestValue) {
    return actions.stream().flatMap(it -> sentences(it, longestValue)).toList();
  }

  private static Stream<String> sentences(Action action, int longest) {
    var resource = action.resource();
    return switch (action.verb()) {
      case CREATE, RECREATE -> Stream.of(resource + " is missing");
      case DELETE -> Stream.of(resource + " is not in the spec");
      default ->
          action.differences().isEmpty()
              ? Stream.of(resource + " is not as the spec has it")
              : action.differences().stream()
                  .map(
                      it ->
                          "%s: %s is %s, and the spec has %s"
                              .formatted(
                                  resource,
                                  it.field(),
                                  shown(it.before(), it.after(), "unset", longest),
                                  shown(it.after(), it.before(), "none", longest)));
    };
  }

  /** A long value, such as a policy, is shown from just before it differs from the other. */
  public static String shown(String value, String other, String ifEmpty, int longest) {
    int same = Strings.commonPrefix(value, other).length();
    var isLong = Math.max(value.length(), other.length()) > longest;
    var part = isLong && same > longest / 2 ? "..." + value.substring(same - longest / 4) : value;
    return value.isEmpty() ? ifEmpty : Ascii.truncate(part, longest, "...");
  }
}
