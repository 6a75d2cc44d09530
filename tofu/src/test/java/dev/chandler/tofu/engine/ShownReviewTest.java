package dev.chandler.tofu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.PlannedResource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ShownReviewTest {
  private static final String ADDRESS = "module.this.module.child[\"a.b\"].thing.x[0]";
  private static final String CONFIGURATION =
      """
      {"root_module": {"module_calls": {"this": {"module": {"module_calls": {"child": {"module":
        {"resources": [{"address": "thing.x", "expressions": {"policy": {}}}]}}}}}}}}
      """;

  /** Quotes the attribute {@code policy}, and lists what is unknown. */
  private record Quoting() implements CloudRules {
    @Override
    public Failure classify(String error, boolean justMade) {
      return Failure.temporary(error);
    }

    @Override
    public Review review(PlannedResource resource) {
      var text = resource.after().path("policy").asText() + resource.unknown();
      var line = new Review.Line(Review.Sign.ADDED, text, Set.of(Impact.WIDENS_ACCESS));
      return new Review(Set.of(), List.of(new Review.Detail("policy", Set.of(), List.of(line))));
    }
  }

  private static Review review(Action.Verb verb, String change) {
    var shown = Json.read("{\"change\": " + change + "}");
    var action = new Action(verb, ADDRESS, false, AttributeDiff.of(shown.path("change")));
    return new ShownReview(Json.read(CONFIGURATION), List.of(), new Quoting())
        .reviewed(action, shown)
        .review();
  }

  private static List<String> lines(Review review) {
    return review.details().stream()
        .flatMap(it -> it.lines().stream())
        .map(Review.Line::text)
        .toList();
  }

  @Test
  void aSensitivePolicyKeepsItsMarksAndShowsNothing() {
    var review =
        review(
            Action.Verb.UPDATE,
            """
        {"before": {"policy": "a"}, "after": {"policy": "hunter2"}, "after_sensitive": {"policy": true}}
        """);

    assertThat(review.impacts()).containsExactly(Impact.WIDENS_ACCESS);
    assertThat(lines(review)).isEmpty();
  }

  @Test
  void onlyTheArgumentsOfANewResourceCountAsUnknown() {
    assertThat(
            lines(
                review(
                    Action.Verb.CREATE,
                    """
        {"before": null, "after": {}, "after_unknown": {"policy": true, "arn": true}}
        """)))
        .containsExactly("[policy]");
  }

  @Test
  void aChangeAtTheEndOfALongDocumentIsShown() {
    var start = "{\"a\": \"" + "x".repeat(3000) + "\", \"b\": ";
    var change =
        Map.of("before", Map.of("rules", start + "1}"), "after", Map.of("rules", start + "2}"));

    assertThat(lines(review(Action.Verb.UPDATE, Json.write(change)))).contains("b: 1", "b: 2");
  }
}
