package dev.chandler.reconciler;

import static java.util.stream.Collectors.joining;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.manifests.FieldLimits;
import dev.chandler.manifests.SpecLayers;
import java.util.List;
import java.util.stream.Stream;

/** Checks a spec against its Preset's limits, in the same way for a reconcile and a plan. */
record LimitCheck<S>(SpecLayers<S> layers, RunningSpecs<S> running) {
  /**
   * Returns a remark for each value outside a limit that the resource may keep. The cloud is read
   * only before a refusal.
   *
   * @throws Failure if the spec goes further past a limit than the resource does
   */
  List<String> run() {
    var limits = layers.limits();
    if (limits.isEmpty()) {
      return List.of();
    }
    var wanted = running.actual(layers.spec());
    var recorded = running.recorded();
    if (!limits.newBreaches(wanted, recorded).isEmpty()) {
      var known =
          Stream.concat(recorded.stream(), running.inCloud(layers.spec()).stream()).toList();
      var refused = limits.newBreaches(wanted, known);
      if (!refused.isEmpty()) {
        throw Failure.permanent(
            Reason.OutsideLimit,
            refused.stream().map(it -> limits.refusal(it, known).toString()).collect(joining("; ")),
            FieldLimits.FIX);
      }
    }
    return limits.breaches(wanted).stream().map(limits::remark).toList();
  }
}
