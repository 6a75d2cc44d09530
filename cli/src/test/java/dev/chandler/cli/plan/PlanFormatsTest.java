package dev.chandler.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.PlanRequest;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.PlannedField;
import dev.chandler.api.PlanRequest.PlannedLine;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.cli.options.ExplainOption;
import dev.chandler.cli.options.Terminal;
import dev.chandler.core.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PlanFormatsTest {
  private static final List<String> WIDENS = List.of("widens access");
  private static final List<String> LOSES = List.of("loses data");
  private static final PlannedField TAG = field("tags.a", "\"b\"");
  private static final PlannedField POLICY =
      new PlannedField(
          "policy",
          "x",
          "y",
          false,
          WIDENS,
          List.of(
              new PlannedLine("+", "Allow s3:*", WIDENS),
              new PlannedLine("", "1 other statement stays", List.of())));
  private static final PlanReport PLAN =
      report(
          List.of(
              result("same", ""),
              result("tagged", "", update("tags", List.of(), TAG)),
              result(
                  "wider", "", update("tags", List.of(), TAG), update("role", WIDENS, TAG, POLICY)),
              result("gone", "", new PlannedAction("delete", "bucket", true, List.of(), LOSES))));

  private static PlannedField field(String name, String after) {
    return new PlannedField(name, "", after, false, List.of(), List.of());
  }

  private static PlannedAction update(String resource, List<String> marks, PlannedField... fields) {
    return new PlannedAction("update", resource, false, List.of(fields), marks);
  }

  private static Result result(String name, String note, PlannedAction... actions) {
    return new Result("Bucket", name, "id", false, List.of(actions), note, "", List.of());
  }

  private static PlanReport report(List<Result> results) {
    return PlanReport.of(Map.of("shop", results));
  }

  private static String text(
      PlanReport report, boolean isTerminal, Map<String, String> environment) {
    return new PlanText(report, new ExplainOption(), Terminal.of(isTerminal, environment)).text();
  }

  private static PlanMarkdown markdown(PlanReport report) {
    return new PlanMarkdown(report, new ExplainOption());
  }

  @Test
  void theSummaryNamesDataThatIsLeftBehind() {
    var retain = new PlannedAction(PlanRequest.RETAIN, "bucket", false, List.of(), List.of());
    var plan = report(List.of(result("old", "", retain)));

    assertThat(text(plan, false, Map.of()))
        .startsWith("What leaves its data behind:\n  Bucket shop/old\n");
    assertThat(markdown(plan).whole()).contains("**What leaves its data behind:**");
  }

  @Test
  void whatIsMarkedComesFirstAtEveryLevel() {
    assertThat(text(PLAN, false, Map.of()))
        .isEqualTo(
            """
            What loses data:
              Bucket shop/gone: delete bucket

            What widens access:
              Bucket shop/wider: update role

            Bucket shop/gone: plan id (loses data)
              - delete bucket (loses data)

            Bucket shop/wider: plan id (widens access)
              ~ update role (widens access)
                  policy:
              +     Allow s3:* (widens access)
                    1 other statement stays
                  tags.a: unset -> "b"
              ~ update tags
                  tags.a: unset -> "b"

            Bucket shop/tagged: plan id
              ~ update tags
                  tags.a: unset -> "b"

            Bucket shop/same: no changes

            3 to change, 0 needing approval, 1 unchanged, 0 with errors.""");
  }

  @Test
  void onlyATerminalGetsColour() {
    assertThat(text(PLAN, true, Map.of())).contains("\033[32m+     Allow s3:*\033[0m");
    assertThat(
            List.of(
                text(PLAN, true, Map.of("NO_COLOR", "1")),
                text(PLAN, true, Map.of("TERM", "dumb"))))
        .containsOnly(text(PLAN, false, Map.of()));
  }

  @Test
  void jsonHasTheMarks() {
    var json = Json.read(PLAN.json());

    assertThat(json.path("marks")).hasToString("[\"loses data\",\"widens access\"]");
    assertThat(json.at("/objects/2/marks/0").asText()).isEqualTo("widens access");
    assertThat(json.at("/objects/2/actions/1/fields/1/lines/0/text").asText())
        .isEqualTo("Allow s3:*");
  }

  @Test
  void markdownFoldsOnlyWhatIsRoutine() {
    assertThat(markdown(PLAN).whole())
        .containsSubsequence(
            "3 to change",
            "**What loses data:**",
            "- `Bucket shop/gone: delete bucket`",
            "```diff\n- delete bucket",
            "\n+     Allow s3:*",
            "<summary>Changes with no mark: 1",
            "shop/tagged",
            "<summary>Unchanged: 1");
  }

  @Test
  void everyFormatHasTheWarningsAndTheyLeaveRoomForTheChanges() {
    var warned = report(List.of()).with(List.of("a.yaml:3: odd\033[2J"));

    assertThat(List.of(text(warned, false, Map.of()), markdown(warned).within(65_000)))
        .allSatisfy(it -> assertThat(it).contains("a.yaml:3: odd").doesNotContain("\033"));
    assertThat(Json.read(warned.json()).at("/warnings/0").asText()).startsWith("a.yaml:3");
    assertThat(warned.isEmpty()).isFalse();
    assertThat(markdown(PLAN.with(Collections.nCopies(500, "é".repeat(900)))).within(65_000))
        .contains("and 480 more", "shop/same")
        .doesNotContain("too long");
  }

  @Test
  void usersTextStaysText() {
    var odd = "\033[2J`\n```\n/merge\n>>>\n@everyone </details>";
    var plan = report(List.of(result("a", odd, update(odd, LOSES, field(odd, odd)))));

    assertThat(text(plan, true, Map.of()).replaceAll("\033\\[[\\d;]+m", "")).doesNotContain("\033");
    var markdown = markdown(plan).whole();
    assertThat(markdown).doesNotContain("\033");
    assertThat(markdown.lines()).noneMatch(it -> it.matches("[/>@].*"));
    assertThat(markdown.replaceAll("(?s)\n````diff\n.*?\n````", "").replaceAll("```` .* ````", ""))
        .doesNotContain("@everyone", "</details>", "```");
  }

  @Test
  void aPlanThatIsTooLongKeepsWhatIsGravest() {
    var fields =
        Collections.nCopies(30, field("tag", "é".repeat(100))).toArray(PlannedField[]::new);
    var gone = result("gone", "", new PlannedAction("delete", "bucket", true, List.of(), LOSES));
    for (var marks : List.of(List.<String>of(), WIDENS)) {
      var many =
          IntStream.range(0, 400).mapToObj(i -> result("b" + i, "", update("x", marks, fields)));

      var cut = markdown(report(Stream.concat(many, Stream.of(gone)).toList())).within(65_000);

      assertThat(cut.getBytes(UTF_8).length).isBetween(40_000, 65_000);
      assertThat(cut)
          .contains("401 to change", "of its 401 objects", "- delete bucket (loses data)");
      assertThat(cut.lines().filter(it -> it.startsWith("```")).count()).isEven();
    }
    assertThat(markdown(PLAN).within(65_000)).doesNotContain("too long");
  }
}
