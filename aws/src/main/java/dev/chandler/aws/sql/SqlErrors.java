package dev.chandler.aws.sql;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import dev.chandler.aws.LoginStep;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** Decides which of a server's errors pass by themselves, and words them for a status. */
record SqlErrors(SqlServer server, SqlLogin login) {
  private static final int MAX_LENGTH = 400;

  /**
   * PostgreSQL's lost connections, conflicts, shortages, locks and shutdowns; a standby during a
   * failover; and what another session has just made, dropped or updated.
   */
  private static final String PASSING_STATES =
      "(08|40|53|57).*|55P03|55006|25006|42P04|42710|23505|XX000";

  /**
   * MySQL's connection limits, shutdown, lock timeout, read-only mode and killed query, and a table
   * that has changed since a snapshot began.
   */
  private static final Set<Integer> PASSING_CODES =
      Set.of(1040, 1053, 1203, 1205, 1226, 1290, 1317, 1412, 1836);

  /** PostgreSQL's unknown table, schema, column, function, role and database. */
  private static final String UNKNOWN_OBJECT_STATES = "42P01|3F000|42703|42883|42704|3D000";

  /** MySQL's unknown table, routine and event. */
  private static final Set<Integer> UNKNOWN_OBJECT_CODES = Set.of(1146, 1305, 1539);

  Failure noRoute() {
    return Failure.temporary(
        "The operator has no route to %s at %s:%d. %s"
            .formatted(server.name(), login.host(), login.port(), server.route()));
  }

  /** A refused login is retried, since the password may be in the middle of its own rotation. */
  Failure ofLogin(SQLException e) {
    if (login.lackingRoute(e).isPresent()) {
      return noRoute();
    }
    return Failure.temporary(
        switch (login.explain(e)) {
          case LoginStep.WrongPassword _ ->
              server.name() + " refuses the password of " + login.username();
          default ->
              "Logging in to %s as %s: %s".formatted(server.name(), login.username(), text(e));
        });
  }

  Failure ofStatement(SQLException e) {
    return triage(e, text(e));
  }

  /**
   * The same for a statement on objects that were just listed, which may have been dropped since.
   */
  Failure ofStatementOnListed(SQLException e) {
    return Strings.nullToEmpty(e.getSQLState()).matches(UNKNOWN_OBJECT_STATES)
            || UNKNOWN_OBJECT_CODES.contains(e.getErrorCode())
        ? Failure.temporary(server.name() + " said: " + text(e))
        : ofStatement(e);
  }

  Failure ofSecretStatement(SQLException e, List<String> secrets) {
    var message = Strings.nullToEmpty(e.getMessage());
    var mayQuote =
        e.getErrorCode() == 1064
            || "42601".equals(e.getSQLState())
            || secrets.stream().anyMatch(message::contains);
    return triage(e, mayQuote ? "the statement is not valid there" : text(e));
  }

  private Failure triage(SQLException e, String text) {
    return Strings.nullToEmpty(e.getSQLState()).matches(PASSING_STATES)
            || PASSING_CODES.contains(e.getErrorCode())
        ? Failure.temporary(server.name() + " said: " + text)
        : Failure.permanent(
            Reason.CloudRefused,
            server.name() + " refused a statement of " + login.username() + ": " + text,
            "Fix that in the server or in the spec, and run chandler reconcile.");
  }

  /** The message's first line. The later lines may quote a row or the statement. */
  private String text(SQLException e) {
    var line = Strings.nullToEmpty(e.getMessage()).lines().findFirst().orElse("");
    return Ascii.truncate(
        line.replaceFirst("^(\\(conn=\\d+\\)|ERROR:|FATAL:) ", ""), MAX_LENGTH, "...");
  }
}
