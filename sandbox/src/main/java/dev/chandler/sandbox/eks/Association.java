package dev.chandler.sandbox.eks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Trees;
import java.time.Instant;

/** A Pod Identity association, which gives a role to the pods of one service account. */
public record Association(
    String clusterName,
    String associationId,
    String namespace,
    String serviceAccount,
    String roleArn,
    boolean disableSessionTags,
    String clientRequestToken,
    Instant createdAt,
    Instant modifiedAt) {

  /**
   * Returns a service account's label in the call log. The label uses {@code NAMESPACE-NAME}, which
   * is how the namespace's cloud resource names start too.
   */
  public static String label(String cluster, String namespace, String serviceAccount) {
    return namespace.isEmpty() ? cluster : cluster + "/" + namespace + "-" + serviceAccount;
  }

  String arn() {
    return Cluster.SCOPE.arn("eks", "podidentityassociation/" + clusterName + "/" + associationId);
  }

  ObjectNode describe() {
    var scope = Cluster.SCOPE;
    return ((ObjectNode) Trees.of(this))
        .put("associationArn", arn())
        .put(
            "externalId",
            String.join(
                "/", scope.region(), scope.account(), clusterName, namespace, serviceAccount));
  }
}
