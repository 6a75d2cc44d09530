package dev.chandler.aws.live;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.EksCluster;
import dev.chandler.api.ImportRequest.Found;
import dev.chandler.aws.NamedLookup.Seen;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** IAM roles. The provider reads each one's inline and attached policies along with it. */
final class LiveRoles {
  static final LiveType ROLE =
      new LiveType(
          "Identity", "Identity", "aws_iam_role", "", LiveRoles::role, LiveRoles::associations);

  private LiveRoles() {}

  /** IAM ignores the case of a name, and an Account's patterns do not. */
  private static Optional<Seen> role(Site site, String name) {
    var role = site.aws().iam(site.connection()).getRole(it -> it.roleName(name)).role();
    return Seen.of(name, role.tags(), it -> it.key(), it -> it.value())
        .filter(_ -> role.roleName().equals(name));
  }

  /**
   * The names of the roles that may have a tag, since AWS's search by tag covers no role. IAM is
   * asked for a list only if a pattern needs that.
   */
  static List<String> names(Site site) {
    var patterns = site.adoptable().apply(ROLE.kind());
    return patterns.stream().noneMatch(it -> it.endsWith("*"))
        ? patterns
        : site
            .aws()
            .iam(site.connection())
            .listRolesPaginator(it -> it.maxItems(1000))
            .roles()
            .stream()
            .map(it -> it.roleName())
            .toList();
  }

  /** Only the associations of the asking namespace, in the Account's clusters. */
  private static List<Found> associations(Site site, String name, ObjectNode main) {
    return site.account().clusters().stream()
        .flatMap(it -> associations(site, it, name, main.path("arn").asText()))
        .toList();
  }

  private static Stream<Found> associations(
      Site site, EksCluster cluster, String name, String roleArn) {
    var region = requireNonNullElse(cluster.region(), site.account().region());
    var eks = site.aws().eks(site.connection().in(region));
    return eks
        .listPodIdentityAssociationsPaginator(
            it -> it.clusterName(cluster.name()).namespace(site.namespace()))
        .associations()
        .stream()
        .map(
            each ->
                eks.describePodIdentityAssociation(
                        it -> it.clusterName(cluster.name()).associationId(each.associationId()))
                    .association())
        .filter(it -> it.roleArn().equals(roleArn))
        .map(
            it ->
                Site.found(
                    "aws_eks_pod_identity_association",
                    String.join("_", name, cluster.name(), it.serviceAccount()),
                    Map.of(
                        "cluster_name", cluster.name(),
                        "namespace", it.namespace(),
                        "service_account", it.serviceAccount(),
                        "role_arn", roleArn)));
  }
}
