package dev.chandler.aws.logical;

import com.google.common.collect.Lists;
import dev.chandler.aws.LoginStep;
import dev.chandler.aws.database.ServerAccess;
import dev.chandler.aws.sql.FoundLogin;
import dev.chandler.aws.sql.Grantee;
import dev.chandler.aws.sql.SqlAdmin;
import dev.chandler.aws.sql.SqlChange;
import dev.chandler.aws.sql.WantedLogin;
import dev.chandler.core.Action;
import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives an object a login with its password and exactly its rights, and proves that by logging in.
 * A new password works beside the old one until the reconciler asks for it alone.
 *
 * @param claim this cluster's claim, so that a takeover rewrites the mark at once
 */
record PasswordLoginStep(
    ServerAccess access,
    DatabaseOutputs database,
    Grantee grantee,
    Password password,
    @Nullable ClusterClaim claim)
    implements Step {

  static final String STAGE = "login";
  static final String USERNAME = "username";

  /**
   * The key that stores the login that has the present password. It keeps the user name the same if
   * a mark is overwritten, and on a restored server.
   */
  private static final String CHOSEN = "chosen";

  /** The key that stores the very server and login whose adoption was approved. */
  private static final String ADOPTED = "adopted";

  private record Chosen(int version, long since, String name) {}

  private record Planned(List<SqlChange> changes, String name, boolean overlaps) {}

  /**
   * The login's name, given the outputs of this step. Before it has run, that is the first login.
   */
  static String username(ServerAccess access, Grantee grantee, Outputs outputs) {
    return outputs.text(USERNAME).orElse(access.dialect().loginNames(grantee).getFirst());
  }

  @Override
  public String fingerprint() {
    return Json.digest(
        Arrays.asList(
            access.server().fingerprint(),
            claim,
            grantee,
            password.digest(),
            password.version(),
            password.alone()));
  }

  @Override
  public boolean seesOwner() {
    return true;
  }

  @Override
  public boolean provesBinding() {
    return true;
  }

  @Override
  public Plan plan(StepContext context) {
    if (!access.server().exists()) {
      var name = username(access, grantee, Outputs.NONE);
      return Plan.of(
          List.of(
              new Action(Action.Verb.CREATE, "login " + name, false, List.of())
                  .marked(grantee.impactsOfNewLogin())),
          () -> Outputs.NONE);
    }
    var planned = access.read(context, admin -> planned(admin, context));
    return access.plan(
        context,
        planned.changes(),
        () -> {
          context.store(
              CHOSEN, Json.write(new Chosen(password.version(), password.since(), planned.name())));
          context.store(ADOPTED, grantee.adopted() == null ? null : adoptedLogin());
          return new Outputs(Map.of(USERNAME, planned.name(), Outputs.OVERLAP, planned.overlaps()));
        });
  }

  private Planned planned(SqlAdmin admin, StepContext context) {
    var dialect = access.dialect();
    var names = dialect.loginNames(grantee);
    var choice = new LoginChoice(names, dialect.logins(admin, names), password);
    access.checkOwns(choice.found(), context);
    if (wereForgotten(choice.found(), context)) {
      throw Failure.permanent(
          Reason.NameTaken,
          access.server().name()
              + " already has a login "
              + choice.found().getFirst().name()
              + ", which is not this object's",
          "Chandler has not touched it. Declare this object again with another name, and adopt the login if you need it.");
    }
    if (choice.isSuperseded()) {
      throw Failure.of(LoginStep.superseded(access.server().name()));
    }
    var changes = new ArrayList<SqlChange>();
    if (adopts(choice, context)) {
      checkAdoption(choice, context);
      changes.add(SqlChange.of(Action.Verb.ADOPT, "login " + grantee.adopted(), _ -> {}));
    }
    var wanted = wanted(choice, context);
    changes.addAll(dialect.login(admin, grantee, wanted, choice.found()));
    choice.found().stream()
        .filter(it -> !it.name().equals(wanted.name()))
        .forEach(it -> afterMove(it, context).ifPresent(changes::add));
    return new Planned(changes, wanted.name(), choice.overlaps(wanted));
  }

  /**
   * Whether the login that the spec names has yet to become this object's. A spec can name any
   * login, so only that login's own mark or its approved adoption says that it has. One that was
   * adopted and has gone is made again.
   */
  private boolean adopts(LoginChoice choice, StepContext context) {
    var name = grantee.adopted();
    var approved = context.stored(ADOPTED).orElse("");
    return name != null
        && choice
            .find(name)
            .map(it -> it.mark().isEmpty() && !approved.equals(adoptedLogin()))
            .orElse(!approved.endsWith("/" + name));
  }

  /**
   * Whether a further user's derived logins are those of an earlier object with its name. They may
   * have rights in another database. An owner's logins go with its database.
   */
  private boolean wereForgotten(List<FoundLogin> found, StepContext context) {
    return grantee.rights() != Grantee.Rights.OWN
        && grantee.adopted() == null
        && context.isNew()
        && context.stored(CHOSEN).isEmpty()
        && !found.isEmpty()
        && found.stream().allMatch(it -> it.mark().isEmpty());
  }

  /** Gives the login that is not in use the object's address, if it still has a former one. */
  private Optional<SqlChange> afterMove(FoundLogin login, StepContext context) {
    return login
        .mark()
        .filter(it -> !it.owner().equals(context.ledger().address().path()))
        .map(it -> database.mark(context, it.role(), it.serial(), it.version(), it.since()))
        .map(
            mark ->
                SqlChange.update(
                    "login " + login.name(),
                    List.of(SqlChange.difference("comment", "another", "Chandler's")),
                    admin -> access.dialect().mark(admin, login.name(), mark)));
  }

  private String adoptedLogin() {
    return access.server().fingerprint() + "/" + grantee.adopted();
  }

  /** A password that came from a Secret may be set already, as after a lost Ledger. */
  private WantedLogin wanted(LoginChoice choice, StepContext context) {
    var latest = choice.latest();
    var isSet =
        password.found()
            && !choice.hasPassword(latest)
            && choice.find(latest).isPresent()
            && takesPassword(latest);
    var name =
        isSet
            ? latest
            : context
                .stored(CHOSEN)
                .map(it -> Json.read(it, Chosen.class))
                .filter(it -> it.version() == password.version() && it.since() == password.since())
                .map(Chosen::name)
                .filter(choice.names()::contains)
                .orElseGet(choice::current);
    return new WantedLogin(
        name,
        isSet || choice.hasPassword(name) ? null : password.value(),
        password.alone(),
        database.mark(
            context, grantee.role(), choice.serial(name), password.version(), password.since()));
  }

  /** A server checks the password first, so any other refusal shows that the password is right. */
  private boolean takesPassword(String name) {
    return switch (access.server().login(grantee.database(), name, password.value()).attempt()) {
      case LoginStep.WrongPassword _ -> false;
      case LoginStep.NoAnswer it ->
          throw Failure.temporary("Trying the password of " + name + ", the operator " + it.why());
      default -> true;
    };
  }

  private void checkAdoption(LoginChoice choice, StepContext context) {
    var name = choice.names().getFirst();
    SqlNames.checkMayAdopt(name, context);
    var server = access.server().name();
    var found = choice.find(name).orElse(null);
    if (found == null || found.isAdministrator()) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          found == null
              ? server + " has no user " + name
              : name + " is an administrator, or owns a database or a table",
          "Chandler has not touched it. Declare this object again without spec.name and spec.adopt.");
    }
    // A plan has no password yet, and the adoption itself never sets one.
    if (password.version() > 0 && !takesPassword(name)) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          server + " refuses the password that this object has for " + name,
          "Chandler has not touched it. Put the right one in the Secret that it came from.");
    }
  }

  /** An owner's logins are dropped along with its database. */
  @Override
  public Plan planRemoval(StepContext context) {
    if (access.hasGone()) {
      return Plan.nothing(Outputs.NONE);
    }
    var dialect = access.dialect();
    var found =
        access.readToRemove(context, admin -> dialect.logins(admin, dialect.loginNames(grantee)));
    // The role that holds the rights has a derived name too, and stays with its logins.
    var isAnothers =
        found.stream()
            .filter(it -> it.name().startsWith(grantee.role()))
            .anyMatch(it -> access.isAnothers(it, context));
    // Only a run, which first stores its basis, can have left that role with no login.
    var hasNeverRun = found.isEmpty() && context.ledger().entry().basis() == null;
    if (isAnothers || hasNeverRun || wereForgotten(found, context)) {
      return Plan.nothing(Outputs.NONE);
    }
    var own =
        found.stream()
            .filter(
                it ->
                    it.mark()
                        .map(_ -> !access.isAnothers(it, context))
                        .orElse(it.name().startsWith(grantee.role())))
            .toList();
    access.checkOwns(own, context);
    var drop =
        SqlChange.dropping(
            "logins of " + grantee.role(),
            admin ->
                dialect.dropLogins(
                    admin,
                    grantee.role(),
                    Lists.transform(own, FoundLogin::name),
                    grantee.database(),
                    grantee.owner()));
    return access.plan(context, List.of(drop), () -> Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var login =
        access
            .server()
            .login(grantee.database(), username(access, grantee, outputs), password.value());
    return new LoginStep(
            access.server().name(),
            () -> Map.of("password", password.value()),
            password,
            _ -> access.gateway().attempt(access.server(), login, context.tenant()),
            () -> false)
        .prove(context, outputs);
  }
}
