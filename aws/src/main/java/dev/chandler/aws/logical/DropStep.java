package dev.chandler.aws.logical;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Dialect;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Action;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Drops a database, and the logins that were made for it. It works on the server that the Ledger
 * says the database is in, since the latest spec may name one that it never switched to.
 */
record DropStep(SqlServers gateway, Grantee owner, boolean forced) implements ProofStep {

  @Override
  public String fingerprint() {
    return owner.database();
  }

  @Override
  public boolean guardsRemoval() {
    return !forced;
  }

  @Override
  public boolean seesOwner() {
    return true;
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return DatabaseStep.serverIn(context.ledger().entry())
        .map(it -> new ServerAccess(gateway, it, null))
        .filter(it -> !it.hasGone())
        .map(
            it ->
                it.plan(
                    context,
                    it.readToRemove(context, admin -> changes(it, admin, context)),
                    () -> Outputs.NONE))
        .orElse(Plan.nothing(Outputs.NONE));
  }

  private List<SqlChange> changes(ServerAccess access, SqlAdmin admin, StepContext context) {
    var dialect = access.dialect();
    var own = dialect.logins(admin, dialect.loginNames(owner));
    access.checkOwns(own, context);
    // A database that was to be adopted is not this object's, and nor are the logins to it.
    if (!DatabaseStep.isOwn(access, owner, own, context)) {
      return List.of();
    }
    var database = owner.database();
    var inUse = access.loginsTo(database, admin);
    var users =
        Multimaps.index(
            inUse.stream()
                .filter(it -> !it.mark().orElseThrow().role().equals(owner.role()))
                .toList(),
            it -> it.mark().orElseThrow().role());
    var changes = new ArrayList<SqlChange>();
    if (dialect.exists(admin, database)) {
      changes.add(
          new SqlChange(
              new Action(
                  Action.Verb.DELETE,
                  "database " + database,
                  !dialect.isEmpty(admin, database),
                  List.of()),
              it -> {
                // A user that is being deleted too may have dropped its logins since the plan.
                dialect
                    .logins(it, Lists.transform(inUse, FoundLogin::name))
                    .forEach(login -> dialect.lock(it, login.name()));
                dialect.dropDatabase(it, database);
              }));
    }
    // A user that was adopted stays, locked, since Chandler did not make it.
    Multimaps.asMap(users)
        .forEach(
            (role, logins) -> {
              if (logins.stream().allMatch(it -> it.name().startsWith(role))) {
                changes.add(dropping(dialect, role, Lists.transform(logins, FoundLogin::name)));
              }
            });
    changes.add(dropping(dialect, owner.role(), dialect.loginNames(owner)));
    return changes;
  }

  private SqlChange dropping(Dialect dialect, String role, List<String> logins) {
    return SqlChange.dropping(
        "logins of " + role,
        admin -> dialect.dropLogins(admin, role, logins, owner.database(), owner.role()));
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
