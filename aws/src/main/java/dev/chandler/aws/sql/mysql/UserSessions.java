package dev.chandler.aws.sql.mysql;

import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Failure;
import java.sql.SQLException;
import java.util.List;

/** Ends one user's sessions, which keep the privileges that they started with. */
record UserSessions(SqlSession admin, String user) {
  /** The key of a user's attribute that says that its sessions may have revoked privileges. */
  private static final String OUTDATED = "chandler_outdated_sessions";

  private static final int UNKNOWN_THREAD = 1094;
  private static final int NOT_OWNER_OF_THREAD = 1095;
  private static final int CANNOT_CONVERT_STRING = 3854;

  /** Whether a revocation was interrupted before it had ended the sessions. */
  boolean areOutdated() {
    return admin.any(
        "SELECT 1 FROM mysql.user WHERE Host = '%' AND User = ?"
            + " AND JSON_CONTAINS_PATH(User_attributes, 'one', ?)",
        user, "$.metadata." + OUTDATED);
  }

  /**
   * Revokes, and then ends the sessions. No catalog shows a session's privileges, so an attribute
   * records that the sessions are still to be ended, in case that fails or the operator is killed.
   */
  void endAfter(Runnable revocation) {
    setOutdated("true");
    revocation.run();
    end();
    setOutdated("null");
  }

  private void setOutdated(String json) {
    admin.execute(
        "ALTER USER " + MySql.account(admin, user) + " ATTRIBUTE ?",
        List.of("{\"%s\": %s}".formatted(OUTDATED, json)));
  }

  /** RDS's master user may not use KILL, and has a procedure for it. */
  void end() {
    for (var each : ServerSession.in(admin)) {
      if (user.equals(each.user()) && !kill("KILL " + each.id(), true)) {
        kill("CALL mysql.rds_kill(" + each.id() + ")", false);
      }
    }
  }

  /** Returns false if the statement may be refused for lack of a privilege, and is. */
  private boolean kill(String sql, boolean mayBeRefused) {
    return admin.call(
        connection -> {
          try (var statement = connection.createStatement()) {
            statement.execute(sql);
            return true;
          } catch (SQLException e) {
            return switch (e.getErrorCode()) {
              case UNKNOWN_THREAD -> true;
              case CANNOT_CONVERT_STRING -> throw blocked();
              default -> {
                if (mayBeRefused && e.getErrorCode() == NOT_OWNER_OF_THREAD) {
                  yield false;
                }
                throw e;
              }
            };
          }
        });
  }

  private Failure blocked() {
    return Failure.temporary(
        "The sessions of "
            + user
            + " could not be ended yet, because mysql.rds_kill fails while any client runs a"
            + " statement with a character of four bytes, such as an emoji");
  }
}
