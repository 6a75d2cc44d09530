package dev.chandler.sdk.testkit;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import dev.chandler.sdk.Decision;
import dev.chandler.sdk.Verdict;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * The result of a request, after the module's mutations and validations.
 *
 * @param sent the object as the module received it
 * @param object the object as it would be stored
 * @param patch the JSON Patch against the object that was sent
 * @param secondPatch what the mutations change when they run again on their own result. Anything
 *     here is a bug in a mutation, since the API server calls the mutations again when another
 *     webhook has changed the object.
 * @param steps the result of each rule, in order
 */
public record Outcome(
    Verdict verdict,
    JsonNode sent,
    JsonNode object,
    JsonNode patch,
    JsonNode secondPatch,
    List<Decision.Step> steps) {
  /**
   * Returns whether the request was allowed, which means that no mutation or validation denied it.
   */
  public boolean isAllowed() {
    return verdict.isAllowed();
  }

  /** Returns why the request was denied, or an empty string if it was allowed. */
  public String message() {
    return verdict.message();
  }

  /** Returns the warnings that the sender would see, with those of mutations first. */
  public List<String> warnings() {
    return verdict.warnings();
  }

  /** Returns the resulting object as a typed model. */
  public <T> T as(Class<T> model) {
    return Trees.bind(object, model);
  }

  /**
   * Asserts that the request was allowed, that no callback threw or timed out, and that running the
   * mutations a second time changes nothing.
   *
   * @throws AssertionError with the {@link #explanation}
   */
  public Outcome assertAllowed() {
    require(isAllowed(), "Expected it to be allowed, and it was denied: " + message());
    require(
        secondPatch.isEmpty(), "A second call of the mutations changes it again: " + secondPatch);
    return assertNoFailure();
  }

  /**
   * Asserts that the request was denied with a message that contains this text, and that no
   * callback threw or timed out.
   *
   * @throws AssertionError with the {@link #explanation}
   */
  public Outcome assertDenied(String text) {
    require(!isAllowed(), "Expected it to be denied, and it was allowed");
    assertNoFailure();
    require(
        message().contains(text), "Expected a denial with \"" + text + "\", and got: " + message());
    return this;
  }

  /** Returns a line for each rule, which says whether the rule matched and what it did. */
  public String explanation() {
    return steps.stream().map(Outcome::explain).collect(joining("\n"));
  }

  private Outcome assertNoFailure() {
    for (var step : steps) {
      require(step.result() != Decision.Result.OVERRAN, step.binding() + " ran out of time");
      if (step.failure().isPresent()) {
        throw new AssertionError(step.binding() + " threw\n" + explanation(), step.failure().get());
      }
    }
    return this;
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      throw new AssertionError(otherwise + "\n" + explanation());
    }
  }

  private static String explain(Decision.Step step) {
    var detail = step.failure().map(Outcome::describe).orElse(step.detail());
    return "%-9s %s%s"
        .formatted(
            step.result().name().toLowerCase(Locale.ROOT),
            step.binding(),
            detail.isEmpty() ? "" : ": " + detail);
  }

  /**
   * Describes a failure, with the first stack frame that is outside the JDK, the SDK and its
   * libraries.
   */
  private static String describe(Throwable failure) {
    return failure
        + Stream.of(failure.getStackTrace())
            .filter(
                it ->
                    !it.getClassName()
                        .matches(
                            "(java|jdk|com\\.fasterxml|io\\.fabric8|dev\\.chandler\\.sdk)\\..*"))
            .findFirst()
            .map(it -> " (" + it.getFileName() + ":" + it.getLineNumber() + ")")
            .orElse("");
  }
}
