package dev.chandler.aws.identity;

import dev.chandler.api.Delivery;
import dev.chandler.api.EksCluster;
import dev.chandler.aws.NamedLookup;
import dev.chandler.aws.Placement;
import dev.chandler.core.Json;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Resource;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.eks.EksClient;

/** The Pod Identity associations of a role: one for each service account in each cluster. */
record Associations(TrustPolicy trust, Placement place) {
  /** The associations for a role, whose ARN is a string or an expression. */
  List<Resource> with(Object roleArn) {
    return trust.deliveries().include(Delivery.PodIdentity)
        ? trust.account().clusters().stream()
            .flatMap(
                cluster ->
                    trust.serviceAccounts().stream().map(it -> association(cluster, it, roleArn)))
            .toList()
        : List.of();
  }

  /** Whether the role needs associations, and EKS has not one of them. */
  boolean areAllMissing() {
    var lookups = with("").stream().flatMap(it -> Stream.ofNullable(it.lookup())).toList();
    return trust.delivery() == Delivery.PodIdentity
        && lookups.stream().allMatch(it -> it.find() instanceof Lookup.Absent);
  }

  private Resource association(EksCluster cluster, String serviceAccount, Object roleArn) {
    var at =
        place.at(
            trust.regionOf(cluster),
            String.join("/", cluster.name(), trust.namespace(), serviceAccount));
    var arguments =
        at.tagged()
            .and("cluster_name", cluster.name())
            .and("namespace", trust.namespace())
            .and("service_account", serviceAccount)
            .and("role_arn", roleArn);
    var association =
        new Resource(
                "aws_eks_pod_identity_association",
                "in_" + Json.digest(List.of(at.region(), at.name())).substring(0, 12),
                arguments)
            .foundBy(
                NamedLookup.nameless(
                    at, aws -> find(cluster.name(), serviceAccount, aws.eks(at.connection()))));
    return place.keepingUnset(association, "disable_session_tags target_role_arn");
  }

  private Optional<NamedLookup.Seen> find(String cluster, String serviceAccount, EksClient eks) {
    return eks
        .listPodIdentityAssociations(
            request ->
                request
                    .clusterName(cluster)
                    .namespace(trust.namespace())
                    .serviceAccount(serviceAccount))
        .associations()
        .stream()
        .findFirst()
        .map(
            it ->
                eks.describePodIdentityAssociation(
                        request -> request.clusterName(cluster).associationId(it.associationId()))
                    .association())
        .map(it -> new NamedLookup.Seen(cluster + "," + it.associationId(), it.tags()));
  }
}
