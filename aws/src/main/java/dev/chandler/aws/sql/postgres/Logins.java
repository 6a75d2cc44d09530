package dev.chandler.aws.sql.postgres;

import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Action;
import java.util.ArrayList;
import java.util.List;
import org.postgresql.util.PasswordUtil;

/**
 * Creates a grantee's logins, and changes their passwords. Each session starts as the grantee's
 * role, so what one login creates belongs to both.
 */
record Logins(Grantee grantee, WantedLogin wanted) {
  List<SqlChange> changes(SqlSession session, List<FoundLogin> found) {
    var changes = new ArrayList<SqlChange>();
    if (grantee.rights() != Grantee.Rights.OWN
        && !session.any("SELECT 1 FROM pg_roles WHERE rolname = ?", grantee.role())) {
      changes.add(
          SqlChange.of(
              Action.Verb.CREATE,
              "role " + grantee.role(),
              admin ->
                  Transaction.run(
                      admin.server(), Databases.creatingRole(admin.server(), grantee.role()))));
    }
    var present = found.stream().filter(it -> it.name().equals(wanted.name())).findFirst();
    if (present.isEmpty()) {
      changes.add(
          SqlChange.of(Action.Verb.CREATE, "login " + wanted.name(), this::create)
              .marked(grantee.impactsOfNewLogin()));
    } else if (!wanted.differencesFrom(present.get(), grantee).isEmpty()) {
      changes.add(
          SqlChange.update(
                  "login " + wanted.name(),
                  wanted.differencesFrom(present.get(), grantee),
                  admin -> Transaction.run(admin.server(), settings(admin.server())))
              .marked(wanted.impactsOn(present.get())));
    }
    found.stream()
        .filter(it -> wanted.alone() && it.enabled() && !it.name().equals(wanted.name()))
        .map(Logins::retirement)
        .forEach(changes::add);
    return changes;
  }

  static String startingAs(SqlSession session, String login, String role) {
    return "ALTER ROLE " + session.name(login) + " SET role = " + session.literal(role);
  }

  private void create(SqlAdmin admin) {
    var session = admin.server();
    var name = session.name(wanted.name());
    var statements = new ArrayList<String>();
    statements.add("CREATE ROLE " + name);
    statements.add("GRANT " + session.name(grantee.role()) + " TO " + name);
    statements.add(startingAs(session, wanted.name(), grantee.role()));
    if (grantee.usesIam()) {
      statements.add("GRANT rds_iam TO " + name);
    }
    statements.addAll(settings(session));
    Transaction.run(session, statements);
  }

  /** The driver hashes the password, so the server's log cannot have it. */
  private List<String> settings(SqlSession session) {
    var name = session.name(wanted.name());
    var password =
        wanted.newPassword() == null
            ? ""
            : " PASSWORD "
                + session.literal(
                    PasswordUtil.encodeScramSha256(wanted.newPassword().toCharArray()));
    return List.of(
        "ALTER ROLE " + name + " LOGIN CONNECTION LIMIT " + grantee.connectionLimit() + password,
        "COMMENT ON ROLE " + name + " IS " + session.literal(wanted.mark().text()));
  }

  private static SqlChange retirement(FoundLogin old) {
    return SqlChange.ofPrivileges(
        "login " + old.name(),
        List.of(SqlChange.difference("old password", "accepted", "")),
        admin ->
            admin
                .server()
                .execute(
                    "ALTER ROLE " + admin.server().name(old.name()) + " NOLOGIN PASSWORD NULL"));
  }
}
