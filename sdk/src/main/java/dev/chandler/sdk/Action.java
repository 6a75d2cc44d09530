package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * A rule's callback, as a runtime calls it. Capabilities have no need of this.
 *
 * @hidden
 */
public sealed interface Action {
  /** The name of the step that declared it. */
  default String verb() {
    return getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  /** What a mutation made of an object. That is the very one it was given, if it only read. */
  record Edited(JsonNode object, List<String> warnings) {}

  /** Takes the object as earlier mutations have left it, and does not change that tree. */
  record Mutate(BiFunction<Request, JsonNode, Edited> callback) implements Action {}

  /** Judges a request. */
  record Validate(Function<Request, Verdict> callback) implements Action {}

  /** Hears of every change, once. */
  record Watch(BiConsumer<Phase, JsonNode> callback) implements Action {}

  /** Hears of the latest change, until it succeeds. */
  record Reconcile(Order order, BiConsumer<Phase, JsonNode> callback) implements Action {}

  /** Says whether an object that is being deleted may go. */
  record Finalize(BiPredicate<Phase, JsonNode> callback) implements Action {}
}
