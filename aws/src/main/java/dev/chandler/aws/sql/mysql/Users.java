package dev.chandler.aws.sql.mysql;

import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Action;
import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Creates a grantee's user, and changes its passwords. Setting a password twice would push out the
 * one in use, so the statement that sets it also writes the mark that says so.
 */
record Users(Grantee grantee, WantedLogin wanted) {
  List<SqlChange> changes(Optional<FoundLogin> found) {
    var resource = "login " + wanted.name();
    if (found.isEmpty()) {
      return List.of(
          SqlChange.of(Action.Verb.CREATE, resource, admin -> write(admin, "CREATE", ""))
              .marked(grantee.impactsOfNewLogin()));
    }
    var changes = new ArrayList<SqlChange>();
    var differences = wanted.differencesFrom(found.get(), grantee);
    if (!differences.isEmpty()) {
      var retain = wanted.alone() ? "" : " RETAIN CURRENT PASSWORD";
      changes.add(
          SqlChange.update(resource, differences, admin -> write(admin, "ALTER", retain))
              .marked(wanted.impactsOn(found.get())));
    }
    if (wanted.alone() && found.get().hasOldPassword()) {
      changes.add(
          SqlChange.ofPrivileges(
              resource,
              List.of(SqlChange.difference("old password", "accepted", "")),
              admin ->
                  admin
                      .server()
                      .execute(
                          "ALTER USER "
                              + MySql.account(admin.server(), wanted.name())
                              + " DISCARD OLD PASSWORD")));
    }
    return changes;
  }

  /** The driver quotes the password, and MySQL rewrites these statements before it logs them. */
  private void write(SqlAdmin admin, String verb, String retain) {
    var session = admin.server();
    var parameters = new ArrayList<String>();
    var sql = new StringBuilder(verb + " USER " + MySql.account(session, wanted.name()));
    if (wanted.newPassword() != null) {
      sql.append(" IDENTIFIED BY ?").append(retain);
      parameters.add(wanted.newPassword());
    } else if (grantee.usesIam() && verb.equals("CREATE")) {
      sql.append(" IDENTIFIED WITH AWSAuthenticationPlugin AS 'RDS' REQUIRE SSL");
    }
    sql.append(" WITH MAX_USER_CONNECTIONS ").append(grantee.connectionLimit());
    sql.append(grantee.usesIam() ? "" : " PASSWORD EXPIRE NEVER");
    sql.append(" ACCOUNT UNLOCK ATTRIBUTE ?");
    parameters.add(Json.write(Map.of(MySql.ATTRIBUTE, wanted.mark().text())));
    session.execute(sql.toString(), parameters);
  }
}
