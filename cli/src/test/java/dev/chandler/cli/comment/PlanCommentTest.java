package dev.chandler.cli.comment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.core.CommandFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Forge.Service.class)
class PlanCommentTest {
  private final Forge forge;
  @TempDir Path folder;

  PlanCommentTest(Forge.Service service) throws IOException {
    forge = new Forge(service);
  }

  @AfterEach
  void stop() {
    forge.close();
  }

  private PlanComment comment(String name, String commit, String token) throws IOException {
    return new PlanComment(name, forge.job(commit, token, folder));
  }

  private String show(String name, String commit, String plan) throws IOException {
    return comment(name, commit, Forge.TOKEN).show(_ -> plan, plan.equals("empty"));
  }

  private List<String> own() {
    return forge.notes.stream()
        .filter(it -> it.author().equals(Forge.BOT))
        .map(Forge.Note::body)
        .toList();
  }

  @Test
  void eachNameHasOneCommentHoweverManyOthersThereAre() throws IOException {
    for (int i = 0; i < 250; i++) {
      forge.add(i % 2 == 0 ? "ann" : "hidden", "hello");
    }
    show("prod", "c1", "first");
    show("prod --> b", "c1", "other");
    forge.head = "c2";
    show("prod", "c2", "second");

    assertThat(own())
        .satisfiesExactly(
            it -> assertThat(it).contains("`prod`", "second", "commit c2"),
            it -> assertThat(it).contains("other", "commit c1"));
  }

  @Test
  void aCopyOfTheCommentIsLeftAlone() throws IOException {
    show("prod", "c1", "first");
    var text = forge.notes.removeFirst().body();
    var pasted = forge.add("ann", text);
    var quoted = forge.add(Forge.BOT, "Ann wrote: " + text);

    show("prod", "c1", "second");

    assertThat(forge.notes).hasSize(3).startsWith(pasted, quoted);
  }

  @Test
  void aJobForAnOlderCommitWritesNothing() throws IOException {
    forge.head = "c2";
    show("prod", "c2", "newer");

    assertThat(show("prod", "c1", "older")).contains("newer commit");
    assertThat(own()).singleElement().asString().contains("newer");
  }

  @Test
  void anEmptyPlanReplacesAnEarlierOneAndAddsNone() throws IOException {
    show("prod", "c1", "empty");
    assertThat(own()).isEmpty();

    show("prod", "c1", "first");
    show("prod", "c1", "empty");
    assertThat(own()).singleElement().asString().contains("empty").doesNotContain("first");
  }

  @Test
  void commentsOfJobsThatRanAtOnceBecomeOne() throws IOException {
    show("prod", "c1", "first");
    var first = forge.notes.getFirst();
    forge.add(Forge.BOT, first.body());

    show("prod", "c1", "second");

    assertThat(forge.notes).extracting(Forge.Note::id).containsExactly(first.id());
  }

  @Test
  void thePlanIsToldHowMuchRoomItHas() throws IOException {
    comment("prod", "c1", Forge.TOKEN).show("x"::repeat, false);

    assertThat(own().getFirst()).hasSize(forge.limit());
  }

  @Test
  void aFailureQuotesOnlyChandlersOwnMessages() throws IOException {
    var comment = comment("prod", "c1", Forge.TOKEN);

    comment.showFailure(
        new CommandFailure("1 error", List.of("a.yaml:1: \n/merge" + "é".repeat(99_999))));
    assertThat(own().getFirst()).contains("The plan failed", "a.yaml:1").doesNotContain("\n/merge");

    comment.showFailure(new IllegalStateException("hunter2"));
    assertThat(own())
        .singleElement()
        .asString()
        .contains("The plan failed")
        .doesNotContain("hunter2");
  }

  @Test
  void aRefusalSaysWhatTheTokenNeeds() {
    for (var token : List.of(Forge.READ_ONLY_TOKEN, "expired-one", "two\nlines", "")) {
      assertThatThrownBy(() -> comment("prod", "c1", token).show(_ -> "plan", false))
          .isInstanceOf(CommandFailure.class)
          .hasMessageContaining("_TOKEN")
          .hasMessageNotContainingAny(Forge.READ_ONLY_TOKEN, "expired-one", "lines");
    }
    assertThatThrownBy(() -> new PlanComment("prod", Map.of())).hasMessageContaining("-o markdown");
  }
}
