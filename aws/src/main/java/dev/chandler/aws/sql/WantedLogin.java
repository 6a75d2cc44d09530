package dev.chandler.aws.sql;

import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The one of a grantee's logins that its Secret is to name.
 *
 * @param newPassword null if the login has the right password already, or uses none
 * @param alone whether the earlier password must stop working
 */
public record WantedLogin(String name, @Nullable String newPassword, boolean alone, Mark mark) {
  /** How the login that the server has differs from this one. */
  public List<Action.Difference> differencesFrom(FoundLogin found, Grantee grantee) {
    var differences = new ArrayList<Action.Difference>();
    if (newPassword != null) {
      differences.add(new Action.Difference("password", "(sensitive)", "(sensitive)", false));
    } else if (!found.mark().equals(Optional.of(mark))) {
      differences.add(SqlChange.difference("comment", "another", "Chandler's"));
    }
    if (!found.enabled()) {
      differences.add(SqlChange.difference("locked", true, false));
    }
    if (found.connectionLimit() != grantee.connectionLimit()) {
      differences.add(
          SqlChange.difference(
              "connectionLimit", found.connectionLimit(), grantee.connectionLimit()));
    }
    return differences;
  }

  /** Unlocking a login lets it in, and a new password that stands alone shuts the old one out. */
  public Set<Impact> impactsOn(FoundLogin found) {
    return Impact.onAccess(!found.enabled(), newPassword != null && alone);
  }

  @Override
  public String toString() {
    return name;
  }
}
