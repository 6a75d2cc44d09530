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
    this.wanted = quota.caps().usageOf(running.actual(spec));
  }

  /**
   * Takes the room that the spec needs.
   *
   * @throws Failure if there is none. A change of the tally then requeues the object.
   */
  void make() {
    var held = running.usage(quota.caps());
    if (held.covers(wanted)) {
      tryTo(it -> holding(it, name, held));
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
   * Gives back what the resource no longer needs, once its spec is in force.
   *
   * @return a remark for each total that is past its cap
   */
  List<String> settle() {
    if (running.ledger().entry().inForce() && running.hasResources()) {
      var needed = running.usage(quota.caps()).max(wanted);
      if (!tally.shareOf(name).usage().equals(needed)) {
        tryTo(it -> it.with(name, needed));
      }
    }
    return quota.caps().remarks(tally.totals());
  }

  /** Records what the holder's resource uses, and then this object's share if that fits. */
  private List<Problem> reserve(String holder, Usage held) {
    var uid = pipelines.stored().object().getMetadata().getUid();
    tally =
        quota.update(
            stored -> {
              var before = holding(stored, holder, held);
              // A resource may still have what an earlier, unfinished spec asked for.
              var kept = running.hasResources() ? before.shareOf(name).usage() : held;
              return refusals(before.totals(), holder).isEmpty()
                  ? before.with(name, new Tally.Share(kept.max(wanted), uid))
                  : before;
            });
    return refusals(tally.totals(), holder);
  }

  private static Tally holding(Tally tally, String holder, Usage held) {
    return tally.with(holder, tally.shareOf(holder).usage().max(held));
  }

  private List<Problem> refusals(Totals before, String holder) {
    var after = before.with(holder, Usage.NONE).with(name, wanted);
    return quota.caps().refusals(before, after, running.actual(spec));
  }

  /** No trouble with the tally holds up an object that asks for no more room. */
  private void tryTo(UnaryOperator<Tally> edit) {
    try {
      tally = quota.update(edit);
    } catch (Failure | KubernetesClientException retriedLater) {
      pipelines.memory().requeueBy(pipelines.memory().nextPoll());
    }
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
