package dev.chandler.cli.plan;

import dev.chandler.api.Addon;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.kinds.KindType;
import java.util.List;

/**
 * One PlanRequest.
 *
 * @param namespace that of the objects; for those of the cluster, that of their operator
 * @param beside objects of the cluster that come with them, which they are planned against
 */
record Question(String namespace, List<Proposal> objects, List<Proposal> beside) {
  /** Empty for objects of the cluster. */
  String shownIn() {
    return KindType.named(objects.getFirst().kind()).orElseThrow().isCloud() ? namespace : "";
  }

  /**
   * Only the platform team may plan against an Account, a Preset or a Recipe that is not yet
   * applied.
   */
  boolean isPrivileged() {
    return !namespace.equals(Addon.HOME)
        && beside.stream().anyMatch(it -> !KindType.named(it.kind()).orElseThrow().isManaged());
  }
}
