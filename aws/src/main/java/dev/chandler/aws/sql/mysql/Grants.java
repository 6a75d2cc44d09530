package dev.chandler.aws.sql.mysql;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Gives a user exactly the privileges of its level, on one database and all its future tables. */
record Grants(Grantee grantee, String user) {
  private static final List<String> READ = List.of("SELECT", "SHOW VIEW");

  private static final List<String> READ_WRITE =
      List.of(
          "SELECT",
          "SHOW VIEW",
          "INSERT",
          "UPDATE",
          "DELETE",
          "EXECUTE",
          "LOCK TABLES",
          "CREATE TEMPORARY TABLES");

  /** Every privilege on a database, which SHOW GRANTS calls ALL PRIVILEGES. */
  private static final List<String> ALL =
      Stream.concat(
              READ_WRITE.stream(),
              Stream.of(
                  "CREATE",
                  "DROP",
                  "ALTER",
                  "INDEX",
                  "REFERENCES",
                  "CREATE VIEW",
                  "CREATE ROUTINE",
                  "ALTER ROUTINE",
                  "EVENT",
                  "TRIGGER"))
          .toList();

  private static final String GRANT_OPTION = "GRANT OPTION";

  /** A line of SHOW GRANTS. A role has no target. */
  private static final Pattern LINE =
      Pattern.compile(
          "GRANT (?<what>(?:[^`]|`[^`]*+`)+?)(?: ON (?<target>(?:[^`]|`[^`]*+`)+?))? TO `[^`]*`@`%`(?: WITH (?<option>\\w+) OPTION)?");

  /** Privileges on a target, or roles if the target is empty. The server has quoted each name. */
  private record Grant(String what, String target) {
    String clause() {
      return target.isEmpty() ? what : what + " ON " + target;
    }

    String place() {
      return target.isEmpty() ? "roles" : target;
    }
  }

  List<SqlChange> changes(SqlSession session, boolean userExists) {
    var own = target(session);
    var held = userExists ? held(session, own) : Set.<Grant>of();
    var wanted = new LinkedHashSet<>(Lists.transform(privileges(), it -> new Grant(it, own)));
    var surplus = List.copyOf(Sets.difference(held, wanted));
    var missing = List.copyOf(Sets.difference(wanted, held));
    var isUnfinished = userExists && new UserSessions(session, user).areOutdated();
    var differences =
        Streams.concat(
                surplus.stream().map(it -> SqlChange.difference(it.place(), it.what(), "")),
                Stream.of(SqlChange.difference("open sessions", "revoked privileges", ""))
                    .filter(_ -> isUnfinished),
                missing.stream().map(it -> SqlChange.difference(it.place(), "", it.what())))
            .toList();
    return differences.isEmpty()
        ? List.of()
        : List.of(
            SqlChange.ofPrivileges(
                "privileges of " + user,
                differences,
                admin -> {
                  grant(admin.server(), missing, own);
                  if (isUnfinished || !surplus.isEmpty()) {
                    revoke(admin.server(), surplus);
                  }
                }));
  }

  private void grant(SqlSession session, List<Grant> missing, String own) {
    if (!missing.isEmpty()) {
      var account = MySql.account(session, user);
      session.execute(
          missing.stream()
              .map(Grant::what)
              .collect(joining(", ", "GRANT ", " ON " + own + " TO " + account)));
    }
  }

  private void revoke(SqlSession session, List<Grant> surplus) {
    var from = " FROM " + MySql.account(session, user);
    new UserSessions(session, user)
        .endAfter(() -> surplus.forEach(it -> session.execute("REVOKE " + it.clause() + from)));
  }

  private List<String> privileges() {
    return switch (grantee.rights()) {
      case READ -> READ;
      case READ_WRITE -> READ_WRITE;
      case OWN -> ALL;
    };
  }

  /**
   * The database as a grant names it. There _ stands for any character, and so would match other
   * databases, unless partial_revokes is on.
   */
  private String target(SqlSession session) {
    var hasWildcards = !session.any("SELECT 1 FROM DUAL WHERE @@partial_revokes");
    return session.name(hasWildcards ? grantee.database().replace("_", "\\_") : grantee.database())
        + ".*";
  }

  private Set<Grant> held(SqlSession session, String own) {
    var held = new LinkedHashSet<Grant>();
    for (var line : session.texts("SHOW GRANTS FOR " + MySql.account(session, user))) {
      var parts = LINE.matcher(line);
      if (!parts.matches()) {
        continue;
      }
      var what = parts.group("what");
      var target = Strings.nullToEmpty(parts.group("target"));
      if (target.equals(own)) {
        (what.equals("ALL PRIVILEGES") ? ALL : Splitter.on(", ").splitToList(what))
            .forEach(it -> held.add(new Grant(it, own)));
      } else {
        held.add(new Grant(what, target));
      }
      if ("GRANT".equals(parts.group("option")) && !what.equals("PROXY")) {
        held.add(new Grant(GRANT_OPTION, target));
      }
    }
    held.removeIf(it -> it.what().equals("USAGE"));
    return held;
  }
}
