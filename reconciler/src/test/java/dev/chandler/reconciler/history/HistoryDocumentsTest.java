package dev.chandler.reconciler.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.HistoryEntry;
import dev.chandler.core.Action;
import dev.chandler.core.Change;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** How an entry shows a changed policy, or another document. */
class HistoryDocumentsTest {
  private static final Line PUT =
      new Line(Sign.ADDED, "Allow kms:GenerateDataKey", Set.of(Impact.WIDENS_ACCESS));
  private static final Action.Difference POLICY =
      new Action.Difference("policy", "\"old\"", "\"new\"", false);

  private final Redaction redaction = RedactionTest.of(new RedactionTest.Ordinary());

  private static Action update(Action.Difference difference, List<Line> lines) {
    var review = new Review(Set.of(), List.of(new Review.Detail("policy", Set.of(), lines)));
    return new Action(Action.Verb.UPDATE, "a.b", false, List.of(difference), review);
  }

  private static History.Item entryOf(Redaction redaction, Action action) {
    var draft = new EntryDraft("1", "Bucket shop/a", HistoryEntry.Event.Edit, "now");
    draft.begin(redaction.actions(new Change("1", List.of(action))));
    return draft.build();
  }

  private static JsonNode fieldOf(History.Item item) {
    return Json.convert(item.entry(), JsonNode.class).at("/actions/0/fields/0");
  }

  private JsonNode shown(Action.Difference difference, Line... lines) {
    return fieldOf(entryOf(redaction, update(difference, List.of(lines))));
  }

  private static Action.Difference document(String before, String after) {
    return new Action.Difference("document", Json.write(before), Json.write(after), false);
  }

  @Test
  void aPolicyHasTheLinesOfItsReview() {
    assertThat(shown(POLICY, PUT, new Line(Sign.KEPT, "  on https://a:b@c.example")).path("lines"))
        .isEqualTo(
            Json.read(
                """
                [{"sign": "+", "text": "Allow kms:GenerateDataKey", "marks": ["widens access"]},
                 {"sign": "", "text": "  on https://(sensitive)@c.example"}]
                """));
  }

  @Test
  void anotherDocumentIsShownPartByPart() {
    assertThat(shown(document("{\"a\": 1, \"b\": 1}", "{\"a\": 1, \"b\": 2}")).findValues("text"))
        .extracting(JsonNode::asText)
        .containsExactly("b: 1", "b: 2");
  }

  /** A long policy's difference is cut, and so may lack what its lines have. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "if aws:Referer StringEquals hunter2",
        "if aws:Referer StringEquals say \"hi\"",
        "if aws:Referer StringEquals a, pin",
        "second of two lines",
        "ssl.key.password = set by hand",
        "login.password: \"set by hand\""
      })
  void aSecretInAnyLineHidesTheWholeField(String text) {
    assertThat(shown(POLICY, PUT, new Line(Sign.ADDED, "x".repeat(300) + " " + text)))
        .isEqualTo(Json.convert(RedactionTest.masked("policy"), JsonNode.class));
  }

  @Test
  void soDoesOneInItsValuesOrInAPartOfADocument() {
    assertThat(shown(new Action.Difference("policy", "hunter2", "\"new\"", false), PUT))
        .isEqualTo(Json.convert(RedactionTest.masked("policy"), JsonNode.class));
    assertThat(shown(document("{}", "{\"a\": \"hunter\\u0032\"}")))
        .isEqualTo(Json.convert(RedactionTest.masked("document"), JsonNode.class));
  }

  @Test
  void aChartsPlanHasNoLines() {
    var elsewhere = new Action.Difference("other", "1", "2", false);
    var ofCharts = RedactionTest.of(new RedactionTest.OfCharts());

    assertThat(Json.write(entryOf(ofCharts, update(elsewhere, List.of(PUT)))))
        .doesNotContain("Allow");
  }

  @Test
  void aLongPolicyIsCutToFitAndSaysSo() {
    var lines =
        IntStream.range(0, 500).mapToObj(i -> new Line(Sign.ADDED, i + "x".repeat(400))).toList();

    var item = entryOf(redaction, update(POLICY, lines));

    assertThat(Json.write(item.entry()).length()).isLessThan(Bounds.MOST_ENTRY_BYTES);
    assertThat(item.entry().abridged()).isTrue();
    assertThat(fieldOf(item).findValuesAsText("text"))
        .hasSizeGreaterThan(5)
        .allMatch(it -> it.length() <= Bounds.LONGEST_VALUE)
        .endsWith("(more lines have been left out)");
    assertThat(new EntryDraft(item, "later").build()).isEqualTo(item);
  }

  @Test
  void aFieldWithNoLinesIsStoredAsItAlwaysWas() {
    var stored = "{\"field\":\"policy\",\"before\":\"1\",\"after\":\"2\"}";

    assertThat(Json.read(stored, HistoryEntry.Field.class))
        .isEqualTo(new HistoryEntry.Field("policy", "1", "2"));
    assertThat(Json.write(new HistoryEntry.Field("policy", "1", "2"))).isEqualTo(stored);
  }
}
