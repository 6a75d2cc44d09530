package dev.chandler.cli.plan;

import dev.chandler.api.Api;
import dev.chandler.api.PlanRequest.Proposal;
import dev.chandler.operator.kinds.AllKinds;
import java.util.List;

/**
 * The content of one PlanRequest.
 *
 * @param namespace the objects' namespace; for cluster-scoped objects, the namespace of their
 *     operator
 * @param beside proposed cluster-scoped or shared objects that {@code objects} are planned against
 */
record PlanQuery(String namespace, List<Proposal> objects, List<Proposal> beside) {
  /**
   * Returns the namespace under which the results are shown, which is empty for cluster-scoped
   * objects.
   */
  String shownIn() {
    return AllKinds.OFFLINE.get(objects.getFirst().kind()).isCloud() ? namespace : "";
  }

  /**
   * Whether the query plans against an Account, a Preset or a Recipe that is not yet applied. Only
   * the platform team may do that.
   */
  boolean isPrivileged() {
    return !namespace.equals(Api.ADDON_NAMESPACE)
        && beside.stream().anyMatch(it -> !AllKinds.OFFLINE.get(it.kind()).isManaged());
  }
}
