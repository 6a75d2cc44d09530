package dev.chandler.aws.bucket;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Action;
import dev.chandler.core.Address;
import dev.chandler.core.Answer;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ReceivedRequest;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Writes the entries that Queues ask for into the bucket's notification configuration, and answers
 * those Queues.
 *
 * <p>This calls S3 itself. The provider's resource would erase what other tools have put in the
 * same document, and would let one broken queue block every other change to it, even a withdrawal.
 */
record NotificationsStep(Placement place, Address bucket, List<ReceivedRequest> subscribers)
    implements Step {

  /** A queue's new policy takes up to a minute to work. Each try sends test events, so they end. */
  private static final int MOST_TRIES = 20;

  private static final String TRIES = "tries";

  /** The name under which the step stores what it has {@link Written}. */
  private static final String WRITTEN = "written";

  /**
   * The entries of each Queue that may have any, by the short digest of its address. They decide
   * who came first if someone has removed them from S3.
   */
  private record Written(Map<String, List<Notification>> entries) {
    static Written in(StepContext context) {
      return context
          .stored(WRITTEN)
          .map(it -> Json.read(it, Written.class))
          .orElse(new Written(Map.of()));
    }
  }

  @Override
  public String fingerprint() {
    return Json.digest(
        Lists.transform(
            subscribers, it -> List.of(it.request().id(), it.limits(), it.user().isLive())));
  }

  @Override
  public Plan plan(StepContext context) {
    var asking = asking();
    var earlier = Written.in(context).entries();
    var present =
        Notifications.of(
                place,
                Maps.toMap(
                    Sets.union(asking, earlier.keySet()),
                    it -> earlier.getOrDefault(it, List.of())))
            .takingOver(place.history().keepsAsFound() ? subscribers : List.of());
    var merge = merge(present, Set.of());
    var renamed =
        present.ofNoneOf(asking).stream()
            .filter(it -> entriesOf(merge).stream().anyMatch(it::isLike))
            .map(it -> action(Action.Verb.UPDATE, it));
    var actions =
        Stream.concat(actions(present.own(), entriesOf(merge)).stream(), renamed).toList();
    return Plan.of(
            actions,
            () -> {
              context.store(WRITTEN, Json.write(new Written(present.known())));
              var outputs =
                  actions.isEmpty() ? answers(merge, Set.of()) : apply(present, merge, context);
              var now = actions.isEmpty() ? present : Notifications.of(place, present.known());
              context.store(WRITTEN, Json.write(new Written(Maps.toMap(asking, now::shownFor))));
              return outputs;
            })
        .finding(answers(merge, Set.of()));
  }

  /** Each entry is a grant to a Queue, and those of other tools are kept. */
  @Override
  public Plan planAccess(StepContext context) {
    return plan(context);
  }

  private NotificationMerge merge(Notifications present, Set<Address> frozen) {
    return NotificationMerge.of(
        bucket, subscribers, present.foreign(), it -> presentFor(it, present), frozen);
  }

  private Set<String> asking() {
    return subscribers.stream().map(it -> it.user().address().shortDigest()).collect(toSet());
  }

  /** A Queue that has moved has the entries that name its queue, under its former address. */
  private List<Notification> presentFor(Address user, Notifications present) {
    var own = present.of(user.shortDigest());
    var queues =
        subscribers.stream()
            .filter(it -> it.user().address().equals(user))
            .flatMap(it -> Terms.of(it).notifications().stream())
            .map(Notification::targetArn)
            .collect(toSet());
    return own.isEmpty()
        ? present.ofNoneOf(asking()).stream().filter(it -> queues.contains(it.targetArn())).toList()
        : own;
  }

  private static List<Notification> entriesOf(NotificationMerge merge) {
    return merge.entries().values().stream().flatMap(List::stream).toList();
  }

  private static List<Action> actions(List<Notification> before, List<Notification> after) {
    return Stream.concat(
            missingFrom(before, after).map(it -> action(Action.Verb.CREATE, it)),
            missingFrom(after, before).map(it -> action(Action.Verb.DELETE, it)))
        .toList();
  }

  private static Stream<Notification> missingFrom(List<Notification> some, List<Notification> all) {
    return all.stream().filter(it -> some.stream().noneMatch(it::isLike));
  }

  private static Action action(Action.Verb verb, Notification entry) {
    return new Action(
            verb, "notification of " + entry.targetArn() + " for " + entry.keys(), false, List.of())
        .marked(Impact.onAccess(verb == Action.Verb.CREATE, verb == Action.Verb.DELETE));
  }

  /**
   * Has S3 test each queue that is new to the bucket. S3 then tests the old destinations too, and
   * does not tell the SDK which one failed, so a failure is narrowed down by further writes.
   */
  private Outputs apply(Notifications present, NotificationMerge merge, StepContext context) {
    var newcomers =
        Maps.filterValues(merge.entries(), it -> it.stream().anyMatch(present::lacksTargetOf))
            .keySet();
    if (put(present, Set.of(), !newcomers.isEmpty())) {
      context.store(TRIES, null);
      return answers(merge, Set.of());
    }
    int tries = countTry(context);
    var oldOneFails = !put(present, newcomers, tries == 1 || tries >= MOST_TRIES);
    if (oldOneFails) {
      var _ = put(present, Set.of(), false);
      context.store(TRIES, null);
      return answers(merge, Set.of());
    }
    var failed = new HashSet<>(newcomers);
    for (var each : newcomers) {
      if (newcomers.size() > 1 && put(present, Sets.difference(failed, Set.of(each)), true)) {
        failed.remove(each);
      }
    }
    return answers(merge(present, failed), failed)
        .plus(tries < MOST_TRIES ? retry() : untestable(failed));
  }

  /**
   * Writes the configuration. Returns false if it was tested, and S3 could not reach a destination.
   *
   * @param frozen the Queues whose entries are not to change
   */
  private boolean put(Notifications present, Set<Address> frozen, boolean tested) {
    try {
      place
          .aws()
          .s3(place.connection())
          .putBucketNotificationConfiguration(
              it ->
                  it.bucket(place.name())
                      .notificationConfiguration(present.with(merge(present, frozen).entries()))
                      .skipDestinationValidation(!tested));
      return true;
    } catch (SdkException e) {
      if (tested && AwsErrors.describe("", e).contains("InvalidArgument: Unable to validate")) {
        return false;
      }
      throw AwsErrors.triage("writing the notifications of bucket " + place.name(), e);
    }
  }

  private int countTry(StepContext context) {
    var prefix = fingerprint() + "/";
    int tries =
        1
            + context
                .stored(TRIES)
                .filter(it -> it.startsWith(prefix))
                .map(it -> Integer.parseInt(it.substring(prefix.length())))
                .orElse(0);
    context.store(TRIES, prefix + tries);
    return tries;
  }

  private static Outputs retry() {
    return new Outputs(Map.of(Outputs.RETRY, true));
  }

  private Outputs untestable(Set<Address> failed) {
    var answer =
        new Answer(
            "S3 could not send its test event from " + bucket.describe() + " to the queue",
            "Look for a policy that forbids that, on the queue, its key or its organization. Then run chandler reconcile on the Bucket, or wait for its next drift check.");
    return subscribers.stream()
        .filter(it -> failed.contains(it.user().address()))
        .map(it -> answer.to(it.request()))
        .reduce(Outputs.NONE, Outputs::plus);
  }

  private Outputs answers(NotificationMerge merge, Set<Address> unanswered) {
    return subscribers.stream()
        .filter(it -> it.user().isLive() && !unanswered.contains(it.user().address()))
        .map(
            it -> merge.refusals().getOrDefault(it.request().id(), Answer.GRANTED).to(it.request()))
        .reduce(Outputs.NONE, Outputs::plus);
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  /** Reads the configuration back, so that a Queue is told only what S3 shows. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var shown = Notifications.shownBy(place);
    var isShown =
        subscribers.stream()
            .filter(it -> Answer.in(outputs, it.request()).filter(Answer::grants).isPresent())
            .allMatch(it -> missingFrom(shown, Terms.of(it).notifications()).findAny().isEmpty());
    if (!isShown) {
      // A failure makes the next run plan again, in case another tool has overwritten the document.
      throw Failure.notYetVisible(
          "S3 does not show the notifications of bucket " + place.name() + " yet");
    }
    return new Progress.Done(Outputs.NONE);
  }
}
