package dev.chandler.databricks;

import static dev.chandler.core.Impact.TAKES_ACCESS_AWAY;
import static dev.chandler.core.Impact.WIDENS_ACCESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.Set;
import org.junit.jupiter.api.Test;

class PlanBuilderTest {
  private final PlanBuilder plan = new PlanBuilder();

  @Test
  void aMarkIsOnlyOnTheActionThatIsAddedWithIt() {
    plan.granting().create("member", () -> {});
    plan.create("schema", () -> {});
    plan.revoking().delete("member", false, () -> {});

    assertThat(plan.actions())
        .extracting(Action::impacts)
        .containsExactly(Set.of(WIDENS_ACCESS), Set.of(), Set.of(TAKES_ACCESS_AWAY));
  }

  @Test
  void privilegesAreMarkedByTheirDirection() {
    plan.updatePrivileges("a", Set.of(), Set.of("SELECT"), () -> {});
    plan.updatePrivileges("b", Set.of("SELECT"), Set.of(), () -> {});
    plan.updatePrivileges("c", Set.of("SELECT"), Set.of("MODIFY"), () -> {});

    assertThat(plan.actions())
        .extracting(Action::impacts)
        .containsExactly(Set.of(WIDENS_ACCESS), Set.of(TAKES_ACCESS_AWAY), Impact.EITHER_WAY);
  }
}
