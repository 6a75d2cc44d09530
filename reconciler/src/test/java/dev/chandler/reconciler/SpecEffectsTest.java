package dev.chandler.reconciler;

import static dev.chandler.reconciler.memory.MemoryCluster.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.PlanRequest.Result;
import dev.chandler.core.Json;
import dev.chandler.reconciler.memory.MemoryCluster;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The edits that matter to a reviewer although no step plans them. */
class SpecEffectsTest {
  private final MemoryCluster cluster = MemoryCluster.withAccount();

  @BeforeEach
  void writePasswords() {
    cluster.setSecret("one", Map.of("password", "First0password"));
    cluster.setSecret("same", Map.of("password", "First0password"));
    cluster.setSecret("two", Map.of("password", "Second0password"));
  }

  private static String marks(Result plan) {
    return plan.actions().stream().flatMap(it -> it.marks().stream()).collect(joining(", "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Database/a | passwordSecret: one             | passwordSecret: two             | interrupts service
          Database/a | ''                              | passwordSecret: two             | interrupts service
          Database/a | passwordSecret: one             | passwordSecret: not-yet         | interrupts service
          Database/a | passwordSecret: one             | passwordSecret: same            | ''
          Database/a | passwordSecret: one             | ''                              | ''
          Cache/a    | passwordSecret: one             | passwordSecret: two             | takes access away
          Bucket/a   | secret: {name: x}               | secret: {name: z}               | interrupts service
          Bucket/a   | secret: {name: x}               | ''                              | interrupts service
          Bucket/a   | ''                              | secret: {name: x}               | ''
          Bucket/a   | secret: {template: {k: v}}      | ''                              | interrupts service
          Bucket/a   | secret: {name: x}               | secret: {name: x, keys: [name]} | interrupts service
          Bucket/a   | secret: {name: x, keys: [name]} | secret: {name: x}               | ''
          Bucket/a   | ''                              | deletionPolicy: Delete          | loses data
          Bucket/a   | deletionPolicy: Delete          | ''                              | ''
          Identity/a | deletionPolicy: Retain          | ''                              | ''
          Bucket/a   | ''                              | forceDestroy: true              | loses data
          Bucket/a   | forceDestroy: true              | ''                              | ''
          """)
  void anEditIsMarkedAndHasNoIdAndNeedsNoApproval(
      String object, String before, String after, String marks) {
    cluster.provision(object, before);
    assertThat(cluster.preview(object, yaml(before)).actions()).isEmpty();

    var plan = cluster.preview(object, yaml(after));

    assertThat(plan.error()).isEmpty();
    assertThat(marks(plan)).isEqualTo(marks);
    assertThat(plan.id()).isEmpty();
    assertThat(plan.needsApproval()).isFalse();
    assertThat(Json.write(plan)).doesNotContain("0password");
    cluster.setSecret("not-yet", Map.of("password", "Third0password"));
    cluster.apply(object, after);
    cluster.settle();
    assertThat(cluster.preview(object, yaml(after)).actions()).isEmpty();
  }

  @Test
  void theIdOfAPlanWithSuchEditsStillApprovesIt() {
    cluster.provision("Bucket/a", "secret: {name: x}");
    var edit = "versioning: false, deletionPolicy: Delete, forceDestroy: true";

    var plan = cluster.preview("Bucket/a", yaml(edit));
    cluster.apply("Bucket/a", edit);
    cluster.settle();

    assertThat(marks(plan)).contains("interrupts service");
    assertThat(plan.id()).isNotEmpty().isEqualTo(cluster.status("Bucket/a").plan().id());
  }

  @Test
  void aNewObjectHasNothingToLose() {
    assertThat(
            marks(cluster.preview("Bucket/a", yaml("deletionPolicy: Delete, forceDestroy: true"))))
        .isEmpty();
    assertThat(marks(cluster.preview("Database/a", yaml("passwordSecret: two")))).isEmpty();
  }
}
