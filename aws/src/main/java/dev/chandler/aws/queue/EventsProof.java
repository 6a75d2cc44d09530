package dev.chandler.aws.queue;

import dev.chandler.aws.bucket.Notifications;
import dev.chandler.aws.links.Notification;
import dev.chandler.aws.links.SharedUse;
import dev.chandler.aws.links.Terms;
import dev.chandler.core.Action;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.Reason;
import dev.chandler.core.Request;
import dev.chandler.core.RequestStep;
import dev.chandler.core.Requests;
import dev.chandler.core.StepContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Reads the notifications of the buckets that the queue subscribes to. Only a Bucket writes them,
 * so a missing entry is reported to the Bucket.
 */
record EventsProof(Subscriptions subscriptions, RequestStep asking) implements ProofStep {

  @Override
  public String fingerprint() {
    return asking.fingerprint();
  }

  private List<Request> toBuckets() {
    return asking.requests().stream().filter(it -> !entriesOf(it).isEmpty()).toList();
  }

  private static List<Notification> entriesOf(Request request) {
    return request.terms().as(Terms.class).notifications();
  }

  private SharedUse useOf(Request request) {
    return subscriptions.uses().stream()
        .filter(it -> it.owner().equals(request.owner()))
        .findFirst()
        .orElseThrow();
  }

  /** A bucket's entries. Empty if they may not be read. */
  private Optional<List<Notification>> shownFor(Request request) {
    var use = useOf(request);
    var queue = subscriptions.queue();
    try {
      var bucket = queue.at(queue.region(), use.outputs().text("name").orElseThrow());
      return Optional.of(bucket)
          .filter(_ -> !use.crossesAccounts() && !use.outputs().is(Outputs.ASSUMED))
          .flatMap(
              it ->
                  asking.isGranted(request) || use.outputs().is(Outputs.BOUND)
                      ? Optional.of(Notifications.shownBy(it))
                      : Notifications.shownBy(it, use.ownersAddress()));
    } catch (Failure failure) {
      if (failure.reason() != Reason.CloudRefused) {
        throw failure;
      }
      return Optional.empty();
    }
  }

  /**
   * Returns a refused plan for an overlap that the Bucket would refuse, so that a preview shows it.
   */
  @Override
  public Plan plan(StepContext context) {
    for (var request : toBuckets().stream().filter(it -> !asking.isGranted(it)).toList()) {
      var shown = shownFor(request).orElse(List.of());
      for (var entry : entriesOf(request)) {
        var other =
            shown.stream()
                .filter(it -> !it.targetArn().equals(entry.targetArn()) && it.overlaps(entry))
                .findFirst();
        if (other.isPresent()) {
          return Plan.refused(
              Failure.permanent(
                  Reason.LinkRefused,
                  entry.label()
                      + ": overlaps a notification that "
                      + request.owner()
                      + " has for "
                      + other.get().keys(),
                  "S3 sends each event to one place, so change the prefix, suffix or events."));
        }
      }
    }
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public List<Action> missingElsewhere() {
    var missing = new ArrayList<Action>();
    for (var request : toBuckets()) {
      var shown = shownFor(request).orElse(entriesOf(request));
      entriesOf(request).stream()
          .filter(it -> shown.stream().noneMatch(it::isLike))
          .map(it -> "the notification of " + request.owner() + " for " + it.keys())
          .forEach(it -> missing.add(new Action(Action.Verb.CREATE, it, false, List.of())));
    }
    return missing;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    for (var request : toBuckets().stream().filter(asking::isGranted).toList()) {
      var shown = shownFor(request);
      if (shown.isEmpty() && context.options().asked()) {
        Requests.doubt(context);
      }
      if (shown.isPresent()
          && !entriesOf(request).stream()
              .allMatch(it -> shown.get().stream().anyMatch(it::isLike))) {
        Requests.doubt(context);
        return context
            .backoff()
            .waitWithoutDeadline(
                request.owner()
                    + " does not send its events to the queue, and has been asked to put that back");
      }
    }
    return new Progress.Done(Outputs.NONE);
  }
}
