package dev.chandler.operator.reconcile;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.PresetSpec;
import dev.chandler.api.Recipe;
import dev.chandler.api.RecipeSpec;
import dev.chandler.api.Resource;
import dev.chandler.api.Rollout;
import dev.chandler.api.Status;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.kinds.KindType;
import dev.chandler.operator.cluster.ObjectKey;
import dev.chandler.operator.cluster.Watches;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The users of an Account, a Preset or a Recipe, and how far its newest revision has reached them.
 */
record Followers(Watches.Reader reader, ChandlerObject<?> source, String revision) {
  /** Under which its users' {@code status.follows} has it. */
  static String key(String kind, String name) {
    return kind + "/" + name;
  }

  boolean isTurnOf(ObjectKey user) {
    return watching(() -> turns(user), it -> it.ahead(user)).ahead(user).isEmpty();
  }

  /** It is Ready once all its users have the revision. */
  Progress progress(Progress.Done proven) {
    var turns = watching(() -> turns(ObjectKey.of(source)), Followers::decisive);
    var failed = turns.stalled(Turns.Standing.FAILED);
    if (turns.isStopped()) {
      return new Progress.Stalled(
          Reason.RolloutStopped,
          "Revision "
              + revision
              + " failed for "
              + failed.getFirst().key()
              + ", so those that have not begun keep the one that they have",
          "Mend that, or mend or undo this change. To go on without it, suspend it or raise spec.rollout.toleratedFailures.");
    }
    if (!turns.queue().isEmpty()) {
      // Every user is woken by a change of this message, so it has no count.
      return Progress.Waiting.forEvent(
          Reason.RollingOut,
          "Revision "
              + revision
              + " is reaching its users, "
              + turns.rules().atOnce()
              + " at a time. See: "
              + (source instanceof Recipe
                  ? "kubectl get resources.chandler.dev -A"
                  : "chandler status -A"));
    }
    return Stream.concat(turns.stalled(Turns.Standing.AWAITING_APPROVAL).stream(), failed.stream())
        .findFirst()
        .<Progress>map(
            it ->
                new Progress.Stalled(
                    Reason.RolloutHeld,
                    "Revision "
                        + revision
                        + " has reached every user but those that need a person, such as "
                        + it.key(),
                    "Its status says what to do."))
        .orElse(proven);
  }

  /** Those whose change could change its status. */
  private static List<ObjectKey> decisive(Turns turns) {
    return Streams.concat(
            turns.queue().stream().limit(turns.rules().atOnce()),
            turns.stalled(Turns.Standing.FAILED).stream(),
            turns.stalled(Turns.Standing.AWAITING_APPROVAL).stream())
        .map(Turns.User::key)
        .toList();
  }

  /** Subscribes to the few that matter, and looks again, since they may have changed meanwhile. */
  private Turns watching(Supplier<Turns> look, Function<Turns, List<ObjectKey>> which) {
    var watched = new HashSet<ObjectKey>();
    var turns = look.get();
    while (watched.addAll(which.apply(turns))) {
      watched.forEach(reader::subscribe);
      turns = look.get();
    }
    return turns;
  }

  /** One whose last pass did not get as far as this holds up no other, unless it is asking. */
  private Turns turns(ObjectKey asker) {
    var users = new ArrayList<Turns.User>();
    for (var kind : KindType.ALL) {
      for (ChandlerObject<?> user : reader.glance(kind.objectType())) {
        var revisions = revisionsOf(user);
        if (revisions != null
            && user.status().is(Status.AVAILABLE)
            && !user.isMarkedForDeletion()
            && (revisions.target() != null || ObjectKey.of(user).equals(asker))) {
          // What has failed half-way has no revision whole, even if the change is undone.
          var applied = revisions.failed() == null ? Strings.nullToEmpty(revisions.applied()) : "";
          users.add(
              new Turns.User(
                  ObjectKey.of(user),
                  applied,
                  Strings.nullToEmpty(revisions.target()),
                  standing(revisions, user.status())));
        }
      }
    }
    return new Turns(revision, requireNonNullElse(rules(), Rollout.USUAL), users);
  }

  private Status.@Nullable Revisions revisionsOf(ChandlerObject<?> user) {
    var name = source.getMetadata().getName();
    if (source instanceof Recipe) {
      return user instanceof Resource resource && resource.getSpec().recipe().equals(name)
          ? Revisions.ofRecipe(user.status())
          : null;
    }
    return user.status().follows().get(key(source.getKind(), name));
  }

  private @Nullable Rollout rules() {
    return switch (source.getSpec()) {
      case RecipeSpec it -> it.rollout();
      case PresetSpec it -> it.rollout();
      case AccountSpec it -> it.rollout();
      default -> null;
    };
  }

  private static Turns.Standing standing(Status.Revisions revisions, Status status) {
    if (revisions.failed() != null && revisions.failed().equals(revisions.target())) {
      return Turns.Standing.FAILED;
    }
    return status.hasReason(Reason.AwaitingApproval.name())
        ? Turns.Standing.AWAITING_APPROVAL
        : Turns.Standing.GOING;
  }
}
