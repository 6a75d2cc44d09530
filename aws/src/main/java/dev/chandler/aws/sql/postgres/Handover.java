package dev.chandler.aws.sql.postgres;

import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Gives an adopted database, and all that is in it, to its new owner's role. The former owners
 * become members of that role, so that their apps keep working.
 */
record Handover(Grantee owner) {
  SqlChange ofAdoption(SqlSession session) {
    return change(formerOwners(session), this::formerOwners);
  }

  /**
   * The handover of what a former owner has made since, as its app's migrations do. A role that is
   * not a member yet does not become one by making something.
   */
  Optional<SqlChange> ofLaterObjects(SqlAdmin admin) {
    var makers = membersWithObjects(admin.in(owner.database()));
    return Optional.of(change(makers, this::membersWithObjects)).filter(_ -> !makers.isEmpty());
  }

  private SqlChange change(List<String> formers, Function<SqlSession, List<String>> findAgain) {
    var differences =
        formers.stream()
            .map(
                it ->
                    SqlChange.difference(
                        "owner", it, owner.role() + ", with " + it + " as a member"))
            .toList();
    return new SqlChange(
        new Action(Action.Verb.UPDATE, "owner of " + owner.database(), false, differences)
            .marked(Impact.WIDENS_ACCESS),
        admin -> apply(admin.in(owner.database()), findAgain.apply(admin.in(owner.database()))));
  }

  private List<String> membersWithObjects(SqlSession session) {
    return session.texts(
        """
        SELECT rolname FROM pg_roles r
        WHERE NOT rolsuper AND NOT starts_with(rolname, ?) AND pg_has_role(oid, ?::name, 'USAGE')
          AND oid IN (SELECT relowner FROM pg_class c WHERE relpersistence <> 't' AND relkind IN ('r', 'p', 'v', 'm', 'S')
            AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = c.oid AND deptype = 'e'))
        ORDER BY 1
        """,
        owner.role(),
        owner.role());
  }

  /** A superuser's objects stay its own. They are those of extensions, or of the cloud. */
  private List<String> formerOwners(SqlSession session) {
    return session.texts(
        """
        SELECT rolname FROM pg_database d, pg_roles r
        WHERE datname = ? AND rolname <> ? AND rolname !~ '^pg_' AND NOT rolsuper
          AND NOT starts_with(coalesce(shobj_description(r.oid, 'pg_authid'), ''), ?)
          AND (r.oid = datdba OR r.oid IN (SELECT refobjid FROM pg_shdepend
            WHERE dbid = d.oid AND deptype = 'o' AND classid <> 'pg_default_acl'::regclass))
        ORDER BY 1
        """,
        owner.database(),
        owner.role(),
        Mark.PREFIX);
  }

  private void apply(SqlSession session, List<String> formers) {
    var role = session.name(owner.role());
    List<String> statements = new ArrayList<>();
    statements.add("ALTER DATABASE " + session.name(owner.database()) + " OWNER TO " + role);
    // An object's new owner must be able to create in its schema, so the schemas go first.
    statements.addAll(
        session.texts(
            """
            SELECT format('ALTER SCHEMA %I OWNER TO %I', nspname, ?::text) FROM pg_namespace
            WHERE pg_get_userbyid(nspowner) = ANY (?::name[])
            """,
            owner.role(), formers));
    for (var former : formers) {
      statements.add("REASSIGN OWNED BY " + session.name(former) + " TO " + role);
      // That also takes the role's other databases. They go back before anyone can see it.
      statements.addAll(
          session.texts(
              """
              SELECT format('ALTER DATABASE %I OWNER TO %s', datname, datdba::regrole)
              FROM pg_database WHERE pg_get_userbyid(datdba) = ? AND datname <> ?
              """,
              former, owner.database()));
      statements.add("GRANT " + role + " TO " + session.name(former));
    }
    for (var former : formers) {
      statements = Transaction.actingFor(session, former, statements);
    }
    Transaction.run(session, statements);
  }
}
