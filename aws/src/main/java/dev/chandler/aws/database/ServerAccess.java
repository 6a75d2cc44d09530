package dev.chandler.aws.database;

import dev.chandler.aws.AwsRules;
import dev.chandler.aws.sql.Dialect;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Mark;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlLogin;
import dev.chandler.aws.sql.SqlServer;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.aws.sql.mysql.MySql;
import dev.chandler.aws.sql.postgres.Postgres;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How a step works inside one server, as its administrator.
 *
 * @param given the administrator's login; null to read it from the Ledger that the server names
 */
public record ServerAccess(SqlServers gateway, SqlServer server, @Nullable SqlLogin given) {

  private static final String IF_GONE =
      ". If the server has gone for good, set spec.deletionPolicy to Retain, so that the deletion can end";

  public Dialect dialect() {
    return switch (server.engine()) {
      case postgres -> new Postgres();
      case mysql -> new MySql();
    };
  }

  /** Whether the server no longer exists, so that nothing is left in it to lock or to drop. */
  public boolean hasGone() {
    return !server.exists() || administrator().isEmpty();
  }

  public <T> T read(StepContext context, Function<SqlAdmin, T> work) {
    return read(context.tenant(), work);
  }

  public <T> T read(String tenant, Function<SqlAdmin, T> work) {
    return gateway.read(server, requireAdministrator(), tenant, work);
  }

  /**
   * Reads for the plan of a removal. A server that has gone looks like one that is down, so only a
   * person can end a deletion that cannot log in.
   */
  public <T> T readToRemove(StepContext context, Function<SqlAdmin, T> work) {
    var entry = context.ledger().entry();
    // A purge, and the check that a new object has nothing yet, plan a removal too.
    var isDeletion = entry.basis() != null && entry.recorded(LedgerFact.RETAINED_AT).isEmpty();
    return read(
        context,
        admin -> {
          try {
            var _ = admin.server();
          } catch (Failure noLogin) {
            throw isDeletion ? noLogin.reworded(it -> it + IF_GONE) : noLogin;
          }
          return work.apply(admin);
        });
  }

  public void apply(StepContext context, List<SqlChange> changes) {
    if (!changes.isEmpty()) {
      gateway.change(server, requireAdministrator(), context.tenant(), changes);
    }
  }

  /** The plan that makes these changes, and then gives these outputs. */
  public Plan plan(StepContext context, List<SqlChange> changes, Supplier<Outputs> then) {
    return Plan.of(
        changes.stream().map(SqlChange::action).toList(),
        () -> {
          apply(context, changes);
          return then.get();
        });
  }

  /** Chandler's logins to one database, whichever objects they belong to. */
  public List<FoundLogin> loginsTo(String database, SqlAdmin admin) {
    return dialect().markedLogins(admin).stream()
        .filter(it -> it.mark().filter(mark -> mark.database().equals(database)).isPresent())
        .toList();
  }

  /** The changes that lock those of these logins which are still in use. */
  public List<SqlChange> locking(List<FoundLogin> logins) {
    return logins.stream()
        .filter(FoundLogin::isInUse)
        .map(
            it ->
                SqlChange.update(
                        "login " + it.name(),
                        List.of(SqlChange.difference("locked", false, true)),
                        admin -> dialect().lock(admin, it.name()))
                    .marked(Impact.TAKES_ACCESS_AWAY))
        .toList();
  }

  /**
   * Checks that these logins are this object's, in this cluster.
   *
   * @throws Failure if the mark of one says otherwise
   */
  public void checkOwns(List<FoundLogin> logins, StepContext context) {
    for (var login : logins) {
      var mark = login.mark().orElse(null);
      if (mark == null) {
        continue;
      }
      if (isAnothers(login, context)) {
        throw Failure.permanent(
            Reason.NameTaken,
            "The login " + login.name() + " in " + server.name() + " belongs to another object",
            "Chandler has not touched it. Declare this object again with another name.");
      }
      AwsRules.checkNotTakenOver(
          "login " + login.name(), Optional.ofNullable(mark.cluster()), context);
    }
  }

  /**
   * Whether a login's mark names another object. A restored server has the marks of its time, so a
   * former address is this object's for as long as it leads here, and no other object can have it.
   */
  public boolean isAnothers(FoundLogin login, StepContext context) {
    var lineage = context.ledger().lineage();
    return login
        .mark()
        .map(Mark::owner)
        .filter(it -> !lineage.isOwner(it))
        .filter(
            owner ->
                lineage.former().stream()
                    .noneMatch(
                        it ->
                            it.path().equals(owner)
                                && gateway.follow(it).equals(lineage.current())))
        .isPresent();
  }

  private Optional<SqlLogin> administrator() {
    return Optional.ofNullable(given).or(() -> gateway.administratorOf(server));
  }

  private SqlLogin requireAdministrator() {
    return administrator()
        .orElseThrow(
            () -> Failure.temporary(server.name() + " is not available at " + server.host()));
  }
}
