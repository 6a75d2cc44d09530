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
 * What the API server would make of a request, after the module's mutations and validations.
 *
 * @param sent as the module received it
 * @param object as it would be stored
 * @param patch from the object that was sent
 * @param secondPatch what the mutations do to their own result. Anything here is a bug in one,
 *     since the API server calls them again when another webhook has changed the object.
 * @param steps what became of each binding
 */
public record Outcome(
    Verdict verdict,
    JsonNode sent,
    JsonNode object,
    JsonNode patch,
    JsonNode secondPatch,
    List<Decision.Step> steps) {
  /** Whether no mutation and no validation denied it. */
  public boolean isAllowed() {
    return verdict.isAllowed();
  }

  /** Why it was denied; empty if it was not. */
  public String message() {
    return verdict.message();
  }

  /** What the sender would be shown, those of mutations first. */
  public List<String> warnings() {
    return verdict.warnings();
  }

  /** The object, as a model. */
  public <T> T as(Class<T> model) {
    return Trees.bind(object, model);
  }

  /**
   * Asserts that it is allowed, that no callback threw or overran, and that mutating twice changes
   * nothing more.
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
   * Asserts that a binding denied it with a message that holds this text, and that none threw or
   * overran.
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

  /** A line for each binding: whether it matched, and what it did. */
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

  /** With the first place that is in neither the JDK nor the SDK. */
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
