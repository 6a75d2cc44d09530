package dev.chandler.reconciler;

import static dev.chandler.reconciler.memory.MemoryCluster.yaml;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest.PlannedAction;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.api.PlanRequest.Result;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a plan says besides the changes in the cloud. */
class PreviewTest {
  private final MemoryCluster cluster = MemoryCluster.withAccount();

  private static Proposal proposal(String kind, String name, String fields) {
    return new Proposal(kind, name, yaml(fields).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                                    | sharedWith: {}                          | widens access
          sharedWith: {}                        | ''                                      | takes access away
          sharedWith: {}                        | sharedWith: {matchLabels: {a: b}}       | takes access away
          sharedWith: {matchLabels: {a: b}}     | sharedWith: {matchLabels: {a: c}}       | takes access away, widens access
          sharedWith: {matchLabels: {a: b}}     | sharedWith: {matchExpressions: [{key: a, operator: In, values: [b, c]}]} | widens access
          sharedWith: {}                        | sharedWith: {level: ReadWrite}          | widens access
          """)
  void aChangeOfSharingIsShownThoughTheCloudStaysTheSame(
      String before, String after, String marks) {
    cluster.provision("Topic/a", before);

    var plan = cluster.preview("Topic/a", yaml(after));

    assertThat(plan.actions())
        .singleElement()
        .satisfies(
            it -> {
              assertThat(String.join(", ", it.marks())).isEqualTo(marks);
              assertThat(it.fields())
                  .isNotEmpty()
                  .allMatch(field -> field.marks().equals(it.marks()));
            });
    assertThat(plan.id()).isEmpty();
    assertThat(plan.needsApproval()).isFalse();
    assertThat(cluster.preview("Topic/a", yaml(before)).actions()).isEmpty();
  }

  @Test
  void aMissingPasswordSecretIsNamed() {
    cluster.provision("Database/old", "");

    for (var object : List.of("Database/new", "Database/old")) {
      assertThat(cluster.preview(object, yaml("passwordSecret: mine")).note())
          .contains("Secret mine does not exist");
    }
    cluster.setSecret("mine", Map.of("password", "First0password"));
    assertThat(cluster.preview("Database/new", yaml("passwordSecret: mine")).note()).isEmpty();
  }

  @Test
  void aRefusalOfWhatAnObjectRefersToNamesThatObject() {
    cluster.provision("Topic/orders", "name: first");

    var results =
        cluster.preview(
            MemoryCluster.NAMESPACE,
            List.of(
                proposal("Topic", "orders", "name: second"),
                proposal("Queue", "work", "subscriptions: [{topic: orders}]")));

    assertThat(results.getFirst().error()).startsWith("spec.name: is fixed");
    assertThat(results.getLast().error())
        .startsWith("It cannot be planned until Topic orders can: spec.name: is fixed");
  }

  @Test
  void aNewOrEditedRecipeIsAChange() {
    assertThat(recipe("type: one").actions())
        .extracting(PlannedAction::verb)
        .containsExactly("create");

    cluster.apply("Recipe/r", "type: one, module: {files: {main.tf: x}}");
    cluster.settle();
    assertThat(recipe("type: one").actions()).isEmpty();
    assertThat(recipe("type: one, namespaces: {}").actions())
        .flatExtracting(PlannedAction::marks)
        .containsExactly("widens access");
  }

  private Result recipe(String fields) {
    var result =
        cluster
            .preview(
                Api.NAMESPACE,
                List.of(proposal("Recipe", "r", fields + ", module: {files: {main.tf: x}}")))
            .getFirst();
    assertThat(result.error()).isEmpty();
    return result;
  }
}
