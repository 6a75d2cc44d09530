package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.Rollout;
import dev.chandler.api.RolloutSpec;
import dev.chandler.api.Status;
import dev.chandler.core.Progress;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Template;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks how far the newest revision of an Account, a Preset or a Recipe has reached the objects
 * that use it.
 */
record RolloutTracker(
    Kinds kinds, ClusterReader reader, ChandlerObject<?> source, String revision) {
  /** The key of this source in a user's {@code status.follows}. */
  static String statusKey(ChandlerObject<?> source) {
    return source.getKind() + "/" + source.getMetadata().getName();
  }

  boolean isTurnOf(ObjectKey user) {
    return watching(() -> rollout(user), it -> it.ahead(user)).ahead(user).isEmpty();
  }

  /** The source's progress. The source is Ready once all its users have the revision. */
  Progress progress(Progress.Done proven) {
    var rollout = watching(() -> rollout(ObjectKey.of(source)), RolloutTracker::decisive);
    var failed = rollout.stalled(RolloutQueue.Standing.FAILED);
    if (rollout.isStopped()) {
      return new Progress.Stalled(
          Reason.RolloutStopped,
          "Revision "
              + revision
              + " failed for "
              + failed.getFirst().key()
              + ", so the objects that have not started keep their present revision",
          "Fix that object, or fix or undo this change. To continue without that object, suspend it, or raise spec.rollout.toleratedFailures.");
    }
    if (!rollout.queue().isEmpty()) {
      // The message has no count of users, because every change to the message requeues them all.
      return Progress.Waiting.forEvent(
          Reason.RollingOut,
          "Revision "
              + revision
              + " is reaching its users, "
              + rollout.rules().atOnce()
              + " at a time. See: "
              + (kinds.get(source.getKind()).logic() instanceof Template<?> template
                  ? template.listInstancesCommand()
                  : "chandler status -A"));
    }
    return Stream.concat(
            rollout.stalled(RolloutQueue.Standing.AWAITING_APPROVAL).stream(), failed.stream())
        .findFirst()
        .<Progress>map(
            it ->
                new Progress.Stalled(
                    Reason.RolloutHeld,
                    "Revision "
                        + revision
                        + " has reached all its users, except those that need attention, such as "
                        + it.key(),
                    "Its status says what to do."))
        .orElse(proven);
  }

  /** The users whose next change could change the source's status. */
  private static List<ObjectKey> decisive(RolloutQueue rollout) {
    return Streams.concat(
            rollout.queue().stream().limit(rollout.rules().atOnce()),
            rollout.stalled(RolloutQueue.Standing.FAILED).stream(),
            rollout.stalled(RolloutQueue.Standing.AWAITING_APPROVAL).stream())
        .map(RolloutQueue.User::key)
        .toList();
  }

  /**
   * Reads the queue, and subscribes to the few users that matter. It then reads again, since those
   * users may have changed before the subscription.
   */
  private RolloutQueue watching(
      Supplier<RolloutQueue> read, Function<RolloutQueue, List<ObjectKey>> which) {
    var watched = new HashSet<ObjectKey>();
    var rollout = read.get();
    while (watched.addAll(which.apply(rollout))) {
      watched.forEach(reader::subscribe);
      rollout = read.get();
    }
    return rollout;
  }

  /**
   * Builds the queue from the users' statuses. A user whose last reconcile ended before it chose a
   * revision is left out, so that it blocks no other user, unless it is the one asking. So is a
   * user that only reports, and applies no revision.
   */
  private RolloutQueue rollout(ObjectKey asker) {
    var users = new ArrayList<RolloutQueue.User>();
    for (var kind : kinds.all()) {
      for (var user : reader.listWithoutSubscribing(kind)) {
        var revisions = revisionsOf(user);
        if (revisions != null
            && user.status().is(Status.AVAILABLE)
            && !user.isMarkedForDeletion()
            && !ReportableSpec.reports(user.getSpec())
            && (revisions.target() != null || ObjectKey.of(user).equals(asker))) {
          // A user that failed half-way has no revision fully applied, even after the change has
          // been undone.
          var applied = revisions.failed() == null ? Strings.nullToEmpty(revisions.applied()) : "";
          users.add(
              new RolloutQueue.User(
                  ObjectKey.of(user),
                  applied,
                  Strings.nullToEmpty(revisions.target()),
                  standing(revisions, user.status())));
        }
      }
    }
    return new RolloutQueue(
        revision,
        requireNonNullElse(((RolloutSpec) source.getSpec()).rollout(), Rollout.USUAL),
        users);
  }

  private Status.@Nullable Revisions revisionsOf(ChandlerObject<?> user) {
    var reference = new Reference(source.getKind(), source.getMetadata().getName());
    return kinds.get(user.getKind()).template(user.getSpec()).equals(Optional.of(reference))
        ? Revisions.ofTemplate(user.status())
        : user.status().follows().get(statusKey(source));
  }

  private static RolloutQueue.Standing standing(Status.Revisions revisions, Status status) {
    if (revisions.failed() != null && revisions.failed().equals(revisions.target())) {
      return RolloutQueue.Standing.FAILED;
    }
    return status.hasReason(Reason.AwaitingApproval.name())
        ? RolloutQueue.Standing.AWAITING_APPROVAL
        : RolloutQueue.Standing.GOING;
  }
}
