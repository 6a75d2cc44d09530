package dev.chandler.sdk;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;
import java.util.function.Function;

/**
 * A rule's callback, in the form in which a runtime calls it. Capabilities do not use this type.
 *
 * @hidden
 */
public sealed interface Action {
  /** Returns the name of the method that declared this action, such as {@code mutate}. */
  default String verb() {
    return getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  /**
   * The result of a mutation. If the mutation only read the object, {@code object} is the same
   * instance that it was given.
   */
  record Edited(JsonNode object, List<String> warnings) {}

  /**
   * A mutation. The callback receives the object as earlier mutations left it, and does not change
   * that tree.
   */
  record Mutate(BiFunction<Request, JsonNode, Edited> callback) implements Action {}

  /** A validation, which approves or denies a request. */
  record Validate(Function<Request, Verdict> callback) implements Action {}

  /** A watch, which is called once for every change. */
  record Watch(BiConsumer<Phase, JsonNode> callback) implements Action {}

  /** A reconcile, which is called for the latest change and retried until it succeeds. */
  record Reconcile(Order order, BiConsumer<Phase, JsonNode> callback) implements Action {}

  /** A finalizer, which returns whether the object's deletion may complete. */
  record Finalize(BiPredicate<Phase, JsonNode> callback) implements Action {}
}
