package dev.chandler.aws.logical;

import dev.chandler.aws.Access;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlServer;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.stream.Stream;

/** Makes an Identity's users in the servers, and drops those that it no longer has. */
public final class IamLoginsStep implements Step {
  public static final String STAGE = "databases";

  /** The key that stores each user that may exist. It is written before the user is made. */
  private static final String MADE = "made";

  private record Made(SqlServer server, Grantee grantee) {}

  private final SqlServers gateway;
  private final List<IamLogin> wanted;

  public IamLoginsStep(SqlServers gateway, List<Access> access) {
    this.gateway = gateway;
    this.wanted = IamLogin.granted(access);
  }

  @Override
  public String fingerprint() {
    return Json.digest(made(wanted));
  }

  private static List<Made> made(List<IamLogin> logins) {
    return logins.stream().map(it -> new Made(it.access().server(), it.grantee())).toList();
  }

  @Override
  public Plan plan(StepContext context) {
    return plan(context, wanted);
  }

  /** A lower level is a withdrawal too, so each user that exists gets exactly its rights. */
  @Override
  public Plan planWithdrawal(StepContext context) {
    var roles = stored(context).stream().map(it -> it.grantee().role()).toList();
    var kept = wanted.stream().filter(it -> roles.contains(it.grantee().role())).toList();
    return plan(context, kept);
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return plan(context, List.of());
  }

  private Plan plan(StepContext context, List<IamLogin> kept) {
    var roles = kept.stream().map(it -> it.grantee().role()).toList();
    var surplus =
        stored(context).stream().filter(it -> !roles.contains(it.grantee().role())).toList();
    var plans =
        Stream.concat(
                surplus.stream().map(it -> dropping(it, context)),
                kept.stream().map(it -> making(it, context)))
            .toList();
    return Plan.of(
        plans.stream().flatMap(it -> it.change().actions().stream()).toList(),
        () -> {
          store(context, Stream.concat(surplus.stream(), made(kept).stream()).toList());
          plans.forEach(Plan::apply);
          store(context, made(kept));
          return Outputs.NONE;
        });
  }

  private static Plan making(IamLogin login, StepContext context) {
    var access = login.access();
    if (!access.server().exists()) {
      return Plan.of(
          List.of(
              new Action(Action.Verb.CREATE, "login " + login.username(), false, List.of())
                  .marked(Impact.WIDENS_ACCESS)),
          () -> Outputs.NONE);
    }
    var mark = login.database().mark(context, login.grantee().role(), 1, 0, 0);
    var changes =
        access.read(
            context,
            admin -> {
              var found = access.dialect().logins(admin, List.of(login.username()));
              access.checkOwns(found, context);
              return access
                  .dialect()
                  .login(
                      admin,
                      login.grantee(),
                      new WantedLogin(login.username(), null, true, mark),
                      found);
            });
    return access.plan(context, changes, () -> Outputs.NONE);
  }

  private Plan dropping(Made made, StepContext context) {
    var access = new ServerAccess(gateway, made.server(), null);
    if (access.hasGone()) {
      return Plan.nothing(Outputs.NONE);
    }
    var grantee = made.grantee();
    var names = access.dialect().loginNames(grantee);
    access.checkOwns(access.read(context, admin -> access.dialect().logins(admin, names)), context);
    var drop =
        SqlChange.dropping(
            "login " + names.getFirst(),
            admin ->
                access
                    .dialect()
                    .dropLogins(admin, grantee.role(), names, grantee.database(), grantee.owner()));
    return access.plan(context, List.of(drop), () -> Outputs.NONE);
  }

  /** Whether a Ledger shows that this login was found to be its Identity's. */
  static boolean hasMade(IamLogin login, LedgerEntry entry) {
    return entry.stored(STAGE, MADE).stream()
        .flatMap(it -> Stream.of(Json.read(it, Made[].class)))
        .anyMatch(
            it ->
                it.grantee().role().equals(login.grantee().role())
                    && login.database().server().fingerprint().equals(it.server().fingerprint()));
  }

  private static List<Made> stored(StepContext context) {
    return context.stored(MADE).map(it -> List.of(Json.read(it, Made[].class))).orElse(List.of());
  }

  private static void store(StepContext context, List<Made> made) {
    context.store(MADE, made.isEmpty() ? null : Json.write(made));
  }

  /** The Identity's proof logs in with a token. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
