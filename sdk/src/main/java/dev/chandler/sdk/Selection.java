package dev.chandler.sdk;

import com.google.re2j.Pattern;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.List;
import java.util.function.Consumer;

/**
 * The second step of a rule: first the filters, which must all match, and then the actions. Actions
 * are chained in this order, and each is optional: mutate, validate, watch or reconcile, finalize.
 */
public final class Selection<T extends HasMetadata> extends AfterMutate<T> {
  Selection(Criteria<T> criteria, Consumer<Rule<?>> finished) {
    super(criteria, finished);
  }

  /** Matches only objects in one of these namespaces. A Namespace counts as being in itself. */
  public Selection<T> inNamespace(String... names) {
    return in(new Filter.Text.Among(List.of(names)));
  }

  /**
   * Matches only objects whose namespace contains a match of this RE2 pattern. The pattern is not
   * anchored.
   */
  public Selection<T> inNamespaceMatching(String pattern) {
    return in(new Filter.Text.Matching(Pattern.compile(pattern)));
  }

  /**
   * Matches only objects with one of these names. An object that uses {@code generateName} has no
   * name yet while it is being mutated.
   */
  public Selection<T> withName(String... names) {
    return and(new Filter.Named(new Filter.Text.Among(List.of(names))));
  }

  /**
   * Matches only objects whose name contains a match of this RE2 pattern. The pattern is not
   * anchored.
   */
  public Selection<T> withNameMatching(String pattern) {
    return and(new Filter.Named(new Filter.Text.Matching(Pattern.compile(pattern))));
  }

  /** Matches only objects that have this label, with any value. */
  public Selection<T> withLabel(String key) {
    return and(new Filter.Tagged("labels", key, null));
  }

  /** Matches only objects that have this label with this value, which may be empty. */
  public Selection<T> withLabel(String key, String value) {
    return and(new Filter.Tagged("labels", key, value));
  }

  /** Matches only objects that have this annotation, with any value. */
  public Selection<T> withAnnotation(String key) {
    return and(new Filter.Tagged("annotations", key, null));
  }

  /** Matches only objects that have this annotation with this value, which may be empty. */
  public Selection<T> withAnnotation(String key, String value) {
    return and(new Filter.Tagged("annotations", key, value));
  }

  /**
   * Matches only objects that have a deletion timestamp. This filter never matches the delete
   * request itself.
   */
  public Selection<T> withDeletionTimestamp() {
    return and(new Filter.Terminating());
  }

  /** Names the rule in logs, metrics and explanations. */
  public Selection<T> alias(String name) {
    return new Selection<>(criteria.named(name), finished);
  }

  /**
   * Adds an action that edits the object. The API server may send the same object twice, so the
   * edit must be idempotent. Throw a {@link Refusal} to deny the request. Any other exception is
   * handled as {@link OnError} describes.
   */
  public AfterMutate<T> mutate(Consumer<Mutation<T>> action) {
    finish(
        new Action.Mutate(
            (request, object) -> {
              var mutation = new Mutation<>(criteria.model(), request, object);
              action.accept(mutation);
              return new Action.Edited(mutation.tree(), mutation.warnings());
            }));
    return new AfterMutate<>(criteria, finished);
  }

  private Selection<T> in(Filter.Text namespaces) {
    var type = criteria.type();
    if (!type.isNamespaced() && !type.kind().equals("Namespace")) {
      throw new IllegalArgumentException(
          "A " + type.kind() + " is in no namespace, so this rule would never match");
    }
    return and(new Filter.InNamespace(namespaces));
  }

  private Selection<T> and(Filter filter) {
    return new Selection<>(criteria.and(filter), finished);
  }
}
