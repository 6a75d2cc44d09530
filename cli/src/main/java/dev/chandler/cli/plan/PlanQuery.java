package dev.chandler.cli.plan;

import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;

/**
 * One PlanRequest.
 *
 * @param namespace that of the objects; for those of the cluster, that of their operator
 * @param beside objects of the cluster that come with them, which they are planned against
 */
record PlanQuery(String namespace, List<Proposal> objects, List<Proposal> beside) {
  /** Empty for objects of the cluster. */
  String shownIn() {
    return AllKinds.OFFLINE.get(objects.getFirst().kind()).isCloud() ? namespace : "";
  }

  /**
   * Only the platform team may plan against an Account, a Preset or a Recipe that is not yet
   * applied.
   */
  boolean isPrivileged() {
    return !namespace.equals(Api.ADDON_NAMESPACE)
        && beside.stream().anyMatch(it -> !AllKinds.OFFLINE.get(it.kind()).isManaged());
  }
}
