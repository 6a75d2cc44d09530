package dev.chandler.aws.logical;

import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.SqlServer;
import dev.chandler.aws.sql.SqlServers;
import dev.chandler.core.Action;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.NameClaims;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Creates or adopts the database, or switches to its copy on another server. */
record DatabaseStep(ServerAccess access, Grantee owner) implements Step {
  static final String STAGE = "database";

  /** The key that stores the server that the database is in. It is written before it is created. */
  private static final String SERVER = "server";

  /** The key that stores the very server and database that were adopted. It is blank until then. */
  private static final String ADOPTED = "adopted";

  /**
   * Whether the database of this name in this server is the object's. A spec can name any database,
   * and a derived name may be that of one which was forgotten. So a mark must say so, or the Ledger
   * must show that this object made or adopted it.
   */
  static boolean isOwn(
      ServerAccess access, Grantee owner, List<FoundLogin> logins, StepContext context) {
    var hasMadeIt =
        isDerived(owner)
            && context.stored(ADOPTED).isEmpty()
            && serverIn(context.ledger().entry()).filter(it -> !isAnother(access, it)).isPresent();
    return hasMadeIt
        || context.stored(ADOPTED).equals(Optional.of(identity(access, owner)))
        || logins.stream()
            .flatMap(it -> it.mark().stream())
            .anyMatch(it -> it.database().equals(owner.database()));
  }

  private static boolean isDerived(Grantee owner) {
    return owner.database().equals(owner.role());
  }

  private static String identity(ServerAccess access, Grantee owner) {
    return access.server().fingerprint() + "/" + owner.database();
  }

  /** The server that a Ledger's database is in. Empty if none has been made. */
  static Optional<SqlServer> serverIn(LedgerEntry entry) {
    return entry.stored(STAGE, SERVER).map(it -> Json.read(it, SqlServer.class));
  }

  @Override
  public String fingerprint() {
    return Json.digest(Arrays.asList(access.server(), owner.database(), access.given()));
  }

  @Override
  public boolean seesOwner() {
    return true;
  }

  @Override
  public Plan plan(StepContext context) {
    var former = serverIn(context.ledger().entry()).filter(it -> isAnother(access, it));
    if (!access.server().exists()) {
      var action = former.map(this::switching).orElse(action(Action.Verb.CREATE, false));
      return Plan.of(List.of(action), () -> Outputs.NONE);
    }
    var open = new ArrayList<String>();
    var changes = access.read(context, admin -> changes(admin, context, former, open));
    var note = checkIsolation(open, context);
    return Plan.of(
        changes.stream().map(SqlChange::action).toList(),
        () -> {
          var formerServers = new FormerServers(access, owner.database(), context);
          former.ifPresent(formerServers::add);
          apply(changes, context);
          return note.plus(formerServers.lockLogins());
        });
  }

  /**
   * A new database is recorded before it is made. A switch is recorded only once it has been made,
   * since no later plan would lock the copy's logins.
   */
  private void apply(List<SqlChange> changes, StepContext context) {
    var verbs = changes.stream().map(it -> it.action().verb()).toList();
    if (verbs.contains(Action.Verb.ADOPT)) {
      context.store(ADOPTED, "");
    }
    if (!verbs.contains(Action.Verb.SWITCH)) {
      remember(context);
    }
    access.apply(context, changes);
    remember(context);
    context.store(ADOPTED, isDerived(owner) ? null : identity(access, owner));
  }

  /** A Database that is replaced, or whose port changes, is still the same one. */
  static boolean isAnother(ServerAccess access, SqlServer former) {
    var server = access.server();
    var isSameObject = access.given() == null && former.ledger().equals(server.ledger());
    return !isSameObject
        && !(former.host().equals(server.host()) && former.port() == server.port());
  }

  private List<SqlChange> changes(
      SqlAdmin admin, StepContext context, Optional<SqlServer> former, List<String> open) {
    var dialect = access.dialect();
    dialect.checkServer(admin);
    var logins = dialect.logins(admin, dialect.loginNames(owner));
    access.checkOwns(logins, context);
    checkIsForThisDatabase(logins);
    var exists = dialect.exists(admin, owner.database());
    var adopts = !isOwn(access, owner, logins, context) && (exists || !isDerived(owner));
    var changes = new ArrayList<SqlChange>();
    var hasCopy = !adopts && exists;
    // With no copy here and no former server, all that is left is to start again empty.
    var startsAgain =
        !hasCopy
            && !adopts
            && former
                .filter(it -> new ServerAccess(access.gateway(), it, null).hasGone())
                .isPresent();
    if (former.isPresent() && context.hasHadResources() && !startsAgain) {
      requireCopy(hasCopy);
      changes.add(new SqlChange(switching(former.get()), _ -> {}));
      // The copy has the logins of its time, even those that have been deleted since. Each object
      // that still exists unlocks its own.
      changes.addAll(access.locking(access.loginsTo(owner.database(), admin)));
    } else if (adopts) {
      checkAdoption(admin, context);
      changes.add(new SqlChange(adopting(logins), _ -> claimName(context)));
    }
    changes.addAll(dialect.isolation(admin, owner, open::add));
    for (var change : dialect.database(admin, owner, adopts && !isDerived(owner))) {
      var isLost =
          context.hasHadResources() && change.action().equals(action(Action.Verb.CREATE, false));
      changes.add(
          isLost ? new SqlChange(action(Action.Verb.RECREATE, true), change.apply()) : change);
    }
    return changes;
  }

  private void checkIsForThisDatabase(List<FoundLogin> logins) {
    for (var mark : logins.stream().flatMap(it -> it.mark().stream()).toList()) {
      if (!mark.database().equals(owner.database())) {
        throw Failure.invalid(
            "spec.name",
            "this object's logins are for database " + mark.database(),
            "Set it to that, or give the object another name.");
      }
    }
  }

  private Action action(Action.Verb verb, boolean losesData) {
    return new Action(verb, "database " + owner.database(), losesData, List.of());
  }

  /** A database that was forgotten under this object's name still has this object's logins. */
  private Action adopting(List<FoundLogin> logins) {
    return new Action(
            Action.Verb.ADOPT,
            "database " + owner.database(),
            false,
            logins.stream()
                .filter(FoundLogin::enabled)
                .map(
                    it ->
                        SqlChange.difference("password of " + it.name(), "works", "stops working"))
                .toList())
        .marked(Impact.onAccess(false, logins.stream().anyMatch(FoundLogin::enabled)));
  }

  private Action switching(SqlServer former) {
    return new Action(
            Action.Verb.SWITCH,
            "database %s from %s to its copy on %s"
                .formatted(owner.database(), former.name(), access.server().name()),
            true,
            List.of())
        .marked(Impact.INTERRUPTS_SERVICE);
  }

  private void requireCopy(boolean exists) {
    if (!exists) {
      throw Failure.invalid(
          access.given() == null ? "spec.server" : "spec.serverSecret",
          access.server().name() + " has no copy of database " + owner.database(),
          "Nothing has been changed. Undo the edit. To move the data, declare a second LogicalDatabase there, with cloneOf.");
    }
  }

  private void checkAdoption(SqlAdmin admin, StepContext context) {
    var name = owner.database();
    var dialect = access.dialect();
    if (isDerived(owner) && context.adoption() == Adoption.NOT_ASKED) {
      throw Failure.permanent(
          Reason.NameTaken,
          access.server().name()
              + " already has a database "
              + name
              + ", which is not this object's",
          "Chandler has not touched it. To adopt it, set spec.name to that and set spec.adopt. For a new one, give the object another name.");
    }
    SqlNames.checkMayAdopt(name, context);
    if (dialect.isSystemDatabase(name) || !dialect.exists(admin, name)) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          access.server().name() + " has no database " + name + " that could be adopted",
          "Declare this object again with the name of one that an app uses.");
    }
    if (new NameClaims(context).otherHolder(claim()).isPresent()
        || !access.loginsTo(name, admin).isEmpty()) {
      throw taken();
    }
  }

  private String claim() {
    return "database/" + access.server().host() + "/" + owner.database();
  }

  private void claimName(StepContext context) {
    if (new NameClaims(context).claim(claim()).isPresent()) {
      throw taken();
    }
  }

  private Failure taken() {
    return Failure.permanent(
        Reason.NameTaken,
        "Database " + owner.database() + " belongs to another LogicalDatabase",
        "Chandler has not touched it.");
  }

  /**
   * A new login is not made while it could reach another database. One that is in use keeps
   * working, since stopping its rotation would not close that database.
   */
  private Outputs checkIsolation(List<String> open, StepContext context) {
    if (open.isEmpty()) {
      return Outputs.NONE;
    }
    var cause =
        "Every login of %s can connect to database %s, and its administrator may not change that"
            .formatted(access.server().name(), String.join(" and ", open));
    if (context.isNew()) {
      throw Failure.permanent(
          Reason.CloudRefused,
          cause,
          "As that database's owner, run REVOKE CONNECT ON DATABASE "
              + open.getFirst()
              + " FROM PUBLIC. Then run chandler reconcile.");
    }
    return Outputs.note("isolation", cause);
  }

  private void remember(StepContext context) {
    context.store(
        SqlServers.ADMINISTRATOR, access.given() == null ? null : Json.write(access.given()));
    context.store(SERVER, Json.write(access.server()));
  }

  /** {@link DropStep} removes the database. */
  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  /** A later stage proves the database by logging in to it. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
