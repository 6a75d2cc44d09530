package dev.chandler.aws.kafka;

import com.google.common.collect.Maps;
import dev.chandler.api.KafkaUserSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.LoginStep;
import dev.chandler.aws.Placement;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.NameClaims;
import dev.chandler.core.Outputs;
import dev.chandler.core.Password;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * The secrets of a user's logins, and their associations.
 *
 * @param associated false once the cluster is no longer shared with the user's namespace
 */
record UserStep(KafkaUserSpec spec, UserLogins user, Logins logins, boolean associated)
    implements AwsStackStep {
  /** The key that stores the user name which was checked to be free. */
  private static final String CLAIMED = "username";

  /** The key that stores the digest of the password that MSK was last given. */
  private static final String SENT = "password";

  @Override
  public Placement place() {
    return user.place();
  }

  private ClusterOutputs cluster() {
    return user.cluster();
  }

  private String username() {
    return user.username(logins.current());
  }

  @Override
  public Stack stack() {
    return stack(logins);
  }

  /** A removal looks for both logins, whatever the Ledger still knows of them. */
  @Override
  public Stack fitted(StepContext context, Planner.Goal goal) {
    return goal == Planner.Goal.REMOVED && user.mayHaveTwo()
        ? stack(new Logins(logins.current(), Logins.Other.KEPT))
        : cluster().exists() ? stack() : withClusterUnknown(stack());
  }

  /** A plan may come before the cluster's own adoption, and must not take it for another. */
  private static Stack withClusterUnknown(Stack stack) {
    return stack.map(
        it ->
            it.ignoring(
                Stream.of("cluster_arn").filter(it.arguments().values()::containsKey).toList()));
  }

  private Stack stack(Logins wanted) {
    var resources = Stream.of(Slot.values()).flatMap(it -> resources(it, wanted).stream()).toList();
    return new Stack(place().account().provider(), resources, Map.of())
        .withMain(place().keepingUnset(resources.getFirst(), "description replica"));
  }

  private List<Resource> resources(Slot slot, Logins wanted) {
    var secret = user.secret(slot);
    var overrides =
        KafkaUserKind.OVERRIDES.addTo(Block.EMPTY, spec, place(), Map.of("description", ""));
    if (!wanted.working().contains(slot)) {
      return wanted.other() == Logins.Other.ABSENT ? List.of() : secret.retiredResources(overrides);
    }
    var all = working(slot, slot == wanted.current(), overrides);
    return associated ? all : ScramSecret.withoutAssociation(all);
  }

  private List<Resource> working(Slot slot, boolean isCurrent, Block overrides) {
    var secret = user.secret(slot);
    if (user.isAsFound()) {
      return secret.adoptedResources(
          user.keepsContent() ? null : user.login(slot), user.password().version(), overrides);
    }
    return isCurrent
        ? secret.resources(user.username(slot), user.password(), overrides)
        : secret.keptResources(overrides);
  }

  @Override
  public Plan plan(StepContext context) {
    var names = new NameClaims(context);
    // The first name stays claimed while its login is retired. No one can choose the second.
    var login = "login/" + cluster().arn() + "/" + user.username(Slot.FIRST);
    var digest = user.password().digest();
    names
        .otherHolder(login)
        .ifPresent(
            other -> {
              throw taken(other);
            });
    checkPasswordIsCurrent(context);
    var isPreview = user.isAsFound() && user.password().equals(Password.UNCHOSEN);
    if (!isPreview
        && cluster().exists()
        && !context.stored(CLAIMED).equals(Optional.of(username()))) {
      checkUsernameIsFree(context.ledger().lineage().generated(username()));
    }
    if (!isPreview
        && context.isNew()
        && context.adoption() == Adoption.ALLOWED
        && context.stored(SENT).isEmpty()) {
      checkLoginIsKept();
    }
    // The Secret gets a new password only after a login with it has worked. That needs a route to
    // the brokers, so check the route before changing the password.
    if (associated && !context.isNew() && !context.stored(SENT).equals(Optional.of(digest))) {
      checkRoute();
    }
    return AwsStackStep.super
        .plan(context)
        .precededBy(
            _ -> {
              names
                  .claim(login)
                  .ifPresent(
                      other -> {
                        throw taken(other);
                      });
              names.release(it -> it.startsWith("login/") && !it.equals(login));
              context.store(CLAIMED, username());
              context.store(SENT, digest);
            });
  }

  /** Without Chandler's own user, the only login that works is the one that is about to change. */
  private void checkRoute() {
    if (user.hasAdministrator()) {
      KafkaAdmin.asAdmin(cluster(), place()).logIn();
    } else {
      user.secret(logins.current())
          .content()
          .ifPresent(it -> new KafkaAdmin(cluster(), it).logIn());
    }
  }

  /**
   * Names the holder only if it is in the same namespace. Objects in other namespaces must not be
   * disclosed.
   */
  private Failure taken(Address holder) {
    var shared = !place().owner().contains("/" + holder.namespace() + "/KafkaUser/");
    return Failure.permanent(
        Reason.NameTaken,
        "Cluster "
            + cluster().name()
            + " already has a user "
            + user.username(Slot.FIRST)
            + (shared ? "" : ", which is " + holder.describe()),
        "Chandler has not touched it. Choose another user name.");
  }

  /**
   * Fails if the secret in AWS holds another password although this one was already written. The
   * other password is then newer, and must not be overwritten.
   */
  private void checkPasswordIsCurrent(StepContext context) {
    var secret = user.secret(logins.current());
    var password = user.password();
    var isWritten =
        user.keepsContent()
            || context.stored(STATE).map(secret::versionIn).equals(Optional.of(password.version()));
    if (context.isNew() || !isWritten) {
      return;
    }
    var content = secret.content();
    if (content.isEmpty() && user.keepsContent()) {
      throw Failure.permanent(
          Reason.Vanished,
          secret.name() + ", which was adopted, has gone from the cloud",
          "Restore it under the same name, or declare another KafkaUser.");
    }
    if (content.filter(it -> !password.value().equals(it.password())).isPresent()) {
      throw Failure.of(
          LoginStep.refusal(secret.name() + " holds another password than this object's Secret"));
    }
  }

  private void checkLoginIsKept() {
    var secret = user.secret(logins.current());
    if (secret.content().filter(it -> !it.equals(user.login(logins.current()))).isPresent()) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          secret.name() + " holds another user name or password than this object would have",
          "It has not been touched. Put its username and password in a Secret, and name that in spec.passwordSecret.");
    }
  }

  /**
   * Checks that no other secret has this user name. MSK accepts two secrets with one user name, and
   * the second would get the first one's ACLs.
   */
  private void checkUsernameIsFree(boolean isDerived) {
    var own = place().arn("secretsmanager", "secret:" + user.secret(logins.current()).name() + "-");
    try {
      Predicate<String> isOwn = arn -> arn.startsWith(own) && arn.length() == own.length() + 6;
      var secrets = place().aws().msk(place().connection()).scramSecrets(cluster().arn());
      var holders = Maps.toMap(secrets, this::holdsUsername);
      if (secrets.stream().filter(isOwn.negate()).anyMatch(it -> holders.get(it) == Holds.YES)) {
        throw existingUser();
      }
      // This object's own secret has the name already in an adoption, or after a lost Ledger.
      if (!holders.containsValue(Holds.YES)) {
        secrets.stream()
            .filter(it -> !isOwn.test(it) && holders.get(it) == Holds.UNREADABLE)
            .findFirst()
            .ifPresent(it -> checkUsernameIsNotIn(it, isDerived));
      }
    } catch (SdkException e) {
      throw AwsErrors.triage("listing the users of " + cluster().name(), e);
    }
  }

  /**
   * A secret that was made by hand may be closed to the Account's role. Its user is then known only
   * by the ACLs that it has. Where users need no ACL, only a derived name is sure to be free.
   */
  private void checkUsernameIsNotIn(String unreadableSecret, boolean isDerived) {
    if (user.seesAcls()
        && !KafkaAdmin.asAdmin(cluster(), place()).acls(Acls.allowing(username())).isEmpty()) {
      throw existingUser();
    }
    if (!cluster().enforceAcls() && !isDerived) {
      throw Failure.permanent(
          Reason.NameTaken,
          "Cluster "
              + cluster().name()
              + " may already have a user "
              + username()
              + ", since Chandler may not read "
              + unreadableSecret,
          "Let the Account's role read that secret, or let Chandler choose the user's name.");
    }
  }

  private Failure existingUser() {
    return Failure.permanent(
        Reason.NameTaken,
        "Cluster " + cluster().name() + " already has a user " + username(),
        "Chandler has not touched it. Choose another user name.");
  }

  private enum Holds {
    YES,
    NO,
    UNREADABLE
  }

  private Holds holdsUsername(String secretArn) {
    return AwsErrors.unlessAbsent(
            "reading " + secretArn,
            () -> {
              try {
                var found = ScramSecret.read(secretArn, place()).username();
                return Optional.of(username().equals(found) ? Holds.YES : Holds.NO);
              } catch (SdkException e) {
                if (AwsErrors.isDenial(e) || AwsErrors.code(e).equals("DecryptionFailure")) {
                  return Optional.of(Holds.UNREADABLE);
                }
                throw e;
              }
            })
        .orElse(Holds.NO);
  }

  /** The next stage proves the user by logging in. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
