package dev.chandler.cli.exercise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SelectionTest {
  @Test
  void aNamedKindBringsWhatItNeedsAndNothingElse() {
    assertThat(Selection.of(List.of("Bucket", "KafkaUser"), _ -> Optional.empty()).kinds())
        .containsExactlyInAnyOrder("Bucket", "Identity", "KafkaCluster", "KafkaUser");
  }

  @Test
  void aUserIsMadeAfterItsDatabaseAndThatAfterItsServer() {
    assertThat(Selection.of(List.of("DatabaseUser"), _ -> Optional.empty()).inOrderOfMaking())
        .map(round -> round.stream().map(Subject::kind).toList())
        .containsExactly(List.of("Database"), List.of("LogicalDatabase"), List.of("DatabaseUser"));
  }

  @Test
  void whatIsBilledByTheHourOrCannotBeMadeIsLeftOutWithItsReason() {
    var selection =
        Selection.of(
            List.of(), it -> Optional.of("no Lakehouse").filter(_ -> it.kind().equals("Catalog")));

    assertThat(selection.kinds()).containsExactlyInAnyOrder("Bucket", "Queue", "Topic", "Identity");
    assertThat(selection.leftOut())
        .containsOnlyKeys(
            "Cache",
            "Database",
            "LogicalDatabase",
            "DatabaseUser",
            "KafkaCluster",
            "KafkaUser",
            "Catalog")
        .containsEntry("Catalog", "no Lakehouse");
  }

  @Test
  void aNamedKindThatCannotBeExercisedIsRefused() {
    assertThatThrownBy(() -> Selection.of(List.of("Cache"), _ -> Optional.of("no network")))
        .hasMessage("cannot exercise a Cache: no network");
    assertThatThrownBy(() -> Selection.of(List.of("Lakehouse"), _ -> Optional.empty()))
        .hasMessageContaining("--kind takes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {}                                                                                                   | chandler-exercise-a {}
      {"matchExpressions": [{"key": "a", "operator": "In", "values": ["b"]}, {"key": "c", "operator": "Exists"}]} | chandler-exercise-a {a=b, c=exercise}
      {"matchLabels": {"kubernetes.io/metadata.name": "chandler-exercise"}}                                | chandler-exercise {}
      {"matchLabels": {"kubernetes.io/metadata.name": "shop"}}                                             | none
      """)
  void theNamespaceIsOneThatTheAccountAdmitsAndNeverATeams(String selector, String expected) {
    assertThat(
            ThrowawayNamespace.admittedBy(Json.read(selector, NamespaceSelector.class), "a")
                .map(it -> it.name() + " " + it.borrowedLabels())
                .orElse("none"))
        .isEqualTo(expected);
  }
}
