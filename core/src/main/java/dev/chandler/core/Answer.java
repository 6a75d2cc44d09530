package dev.chandler.core;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An owner's reply to a {@link Request}. Answers are among the owner's outputs, so a user sees one
 * only when the owner has proven it.
 *
 * @param refusal why the request was not granted; empty if it was
 */
public record Answer(String refusal, String fix) {
  public static final Answer GRANTED = new Answer("", "");
  private static final String PREFIX = "answer/";

  /** The output that identifies the requests which an owner's last complete run has dealt with. */
  static final String SEEN = PREFIX + "/seen";

  public boolean grants() {
    return refusal.isEmpty();
  }

  /** This answer as an output of the owner. */
  public Outputs to(Request request) {
    return Outputs.of(Map.of(PREFIX + request.id(), this));
  }

  public static Optional<Answer> in(Outputs owner, Request request) {
    return Optional.ofNullable(owner.values().get(PREFIX + request.id()))
        .map(it -> Json.convert(it, Answer.class));
  }

  /** An output that every owner's blueprint has, so that a change to its requests can be seen. */
  public static Outputs having(List<ReceivedRequest> seen) {
    var essence =
        seen.stream()
            .map(it -> List.of(it.request().id(), it.standing(), it.limits(), it.user().isLive()))
            .toList();
    return seen.isEmpty() ? Outputs.NONE : new Outputs(Map.of(SEEN, Json.digest(essence)));
  }

  /** An owner's outputs, without the answers to the objects of other namespaces. */
  public static Outputs visibleTo(String namespace, Outputs owner) {
    return new Outputs(
        Maps.filterKeys(
            owner.values(),
            key -> !key.startsWith(PREFIX) || key.startsWith(PREFIX + namespace + "/")));
  }

  /** An owner's outputs, with only the answers to the requests whose ids pass this test. */
  static Outputs only(Outputs owner, Predicate<String> stays) {
    return new Outputs(
        Maps.filterKeys(
            owner.values(),
            key ->
                !key.startsWith(PREFIX)
                    || key.equals(SEEN)
                    || stays.test(key.substring(PREFIX.length()))));
  }

  static Outputs without(Outputs owner) {
    return only(owner, _ -> false).without(SEEN);
  }

  /** The answers among an owner's outputs, by the id of their request. */
  static Map<String, Object> all(Outputs owner) {
    return owner.values().entrySet().stream()
        .filter(it -> it.getKey().startsWith(PREFIX) && !it.getKey().equals(SEEN))
        .collect(toMap(it -> it.getKey().substring(PREFIX.length()), Map.Entry::getValue));
  }
}
