package dev.chandler.aws.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SqlChangeTest {
  private static final Action.Difference GRANT = SqlChange.difference("orders", "", "SELECT");
  private static final Action.Difference REVOKE = SqlChange.difference("users", "SELECT", "");

  private static Set<Impact> impactsOf(List<Action.Difference> privileges) {
    return SqlChange.ofPrivileges("role a", privileges, _ -> {}).action().impacts();
  }

  @Test
  void aGrantWidensAccessAndARevokeTakesItAway() {
    assertThat(impactsOf(List.of(GRANT))).containsExactly(Impact.WIDENS_ACCESS);
    assertThat(impactsOf(List.of(REVOKE))).containsExactly(Impact.TAKES_ACCESS_AWAY);
  }

  @Test
  void aRevokeIsMarkedEvenIfThereAreTooManyDifferencesToShowIt() {
    var privileges = new ArrayList<>(Collections.nCopies(50, GRANT));
    privileges.add(REVOKE);

    assertThat(impactsOf(privileges)).isEqualTo(Impact.EITHER_WAY);
  }

  @Test
  void aDroppedLoginIsMarkedAndNeedsNoApproval() {
    var action = SqlChange.dropping("login a", _ -> {}).action();

    assertThat(action.impacts()).containsExactly(Impact.TAKES_ACCESS_AWAY);
    assertThat(action.needsApproval()).isFalse();
  }
}
