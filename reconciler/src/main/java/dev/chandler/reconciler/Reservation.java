package dev.chandler.reconciler;

import com.google.common.base.Joiner;
import dev.chandler.core.Failure;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.manifests.quota.Totals;
import dev.chandler.manifests.quota.Usage;
import dev.chandler.reconciler.quota.Tally;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * One object's share of its namespace's totals, during one reconcile. The share grows before the
 * resource does, and shrinks only after it, so the tally is never too low.
 */
final class Reservation<S> {
  private final Pipelines<S> pipelines;
  private final NamespaceQuota<S> quota;
  private final S spec;
  private final RunningSpecs<S> running;
  private final String name;
  private final Usage wanted;
  private Tally tally = Tally.NONE;

  Reservation(Pipelines<S> pipelines, NamespaceQuota<S> quota, S spec, RunningSpecs<S> running) {
    this.pipelines = pipelines;
    this.quota = quota;
    this.spec = spec;
    this.running = running;
    this.name = pipelines.stored().key().name();
    this.wanted = running.wanted(quota.caps(), spec);
  }

  /**
   * Takes the room that the spec needs.
   *
   * @throws Failure if there is none. A change of the tally then requeues the object.
   */
  void make() {
    var held = running.usage(quota.caps());
    if (held.covers(wanted)) {
      tryTo(pipelines.reports() ? this::withOnlyWhatRuns : it -> holding(it, name, held));
    } else if (!reserve(name, held).isEmpty()) {
      subscribe();
      var found = running.usageInCloud(quota.caps(), spec);
      var refusals = reserve(name, found);
      if (!refusals.isEmpty() && !isPartlyApplied()) {
        // An earlier spec may have reserved room, and never used it.
        tryTo(it -> it.with(name, found));
      }
      refuseAny(refusals);
    }
  }

  /** Drops what an earlier spec has reserved, unless the resource may have some of that. */
  private Tally withOnlyWhatRuns(Tally before) {
    var held = running.usage(quota.caps());
    return isPartlyApplied() ? holding(before, name, held) : before.with(name, held);
  }

  private boolean isPartlyApplied() {
    return running.hasResources() && running.ledger().entry().basisInForce().isEmpty();
  }

  /**
   * The same, for the resource of another object. Within a namespace, that object's share counts as
   * room. It stays in the tally until the move is done.
   */
  void makeForMove() {
    var from = running.ledger().address();
    subscribe();
    refuseAny(
        from.namespace().equals(quota.caps().namespace())
            ? reserve(from.name(), running.usage(quota.caps()))
            : reserve(name, Usage.NONE));
  }

  /**
   * Gives back what the resource no longer needs, once its spec is in force or has been surveyed.
   *
   * @return a remark for each total that is past its cap
   */
  List<String> settle() {
    if (!settled(tally).equals(tally)) {
      tryTo(this::settled);
    }
    // The recount comes after the stages, so that it delays no repair.
    if (!tally.shares().isEmpty() && !quota.isCurrent(tally)) {
      retryingLater(() -> tally = quota.updateUnlessBusy(it -> it).orElse(tally));
    }
    return quota.caps().remarks(tally.totals());
  }

  private Tally settled(Tally before) {
    if (pipelines.reports()) {
      return withOnlyWhatRuns(before);
    }
    return running.ledger().entry().inForce() && running.hasResources()
        ? before.with(name, running.usage(quota.caps()).max(wanted))
        : before;
  }

  /** Records what the holder's resource uses, and then this object's share if that fits. */
  private List<Problem> reserve(String holder, Usage held) {
    var uid = pipelines.stored().object().getMetadata().getUid();
    UnaryOperator<Tally> edit =
        stored -> {
          var before = holding(stored, holder, held);
          // A resource may still have what an earlier, unfinished spec asked for.
          var kept = running.hasResources() ? before.shareOf(name).usage() : held;
          return refusals(before.totals(), holder).isEmpty()
              ? before.with(name, new Tally.Share(kept.max(wanted), uid))
              : before;
        };
    var seen = quota.stored();
    // A recount can end a refusal, but takes no room away from an object that has it already.
    var stands = quota.isCurrent(seen) || refusals(seen.totals(), holder).isEmpty();
    tally = stands && edit.apply(seen).equals(seen) ? seen : quota.update(edit);
    return refusals(tally.totals(), holder);
  }

  private static Tally holding(Tally tally, String holder, Usage held) {
    return tally.with(holder, tally.shareOf(holder).usage().max(held));
  }

  private List<Problem> refusals(Totals before, String holder) {
    var after = before.with(holder, Usage.NONE).with(name, wanted);
    return quota.caps().refusals(before, after, running.actual(spec));
  }

  /** Neither a fault nor another object's recount holds up an object that asks for no more room. */
  private void tryTo(UnaryOperator<Tally> edit) {
    retryingLater(
        () -> {
          tally = quota.recent();
          if (!edit.apply(tally).equals(tally)) {
            quota.updateUnlessBusy(edit).ifPresentOrElse(it -> tally = it, this::requeue);
          }
        });
  }

  private void retryingLater(Runnable work) {
    try {
      work.run();
    } catch (Failure | KubernetesClientException retriedLater) {
      requeue();
    }
  }

  private void requeue() {
    pipelines.memory().requeueBy(pipelines.memory().nextPoll());
  }

  private void subscribe() {
    pipelines.reader().subscribe(pipelines.environment().tallies().keyOf(quota.id()));
  }

  private void refuseAny(List<Problem> refusals) {
    if (!refusals.isEmpty()) {
      throw Failure.permanent(
          Reason.OverQuota,
          Joiner.on("; ").join(refusals),
          quota.caps().fix() + " This object goes on by itself once there is room.");
    }
  }
}
