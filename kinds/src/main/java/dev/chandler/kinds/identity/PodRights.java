package dev.chandler.kinds.identity;

import static dev.chandler.kinds.aws.CommonRights.ROLES;
import static dev.chandler.kinds.aws.CommonRights.passing;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.List;
import java.util.stream.Stream;

/** The rights to let pods act as a role. */
record PodRights() implements Need {
  @Override
  public String policy() {
    return "pods";
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    var assume = Right.of("sts", "AssumeRole", "*").on("arn:{partition}:iam:" + ROLES);
    var inClusters =
        Stream.of(
            Right.of("iam", "GetOpenIDConnectProvider", ":{account}:oidc-provider/{issuer}"),
            Right.of(
                "eks",
                "CreatePodIdentityAssociation ListPodIdentityAssociations",
                "{clusterRegion}:{account}:cluster/{cluster}"),
            Right.of(
                "eks",
                """
                    DeletePodIdentityAssociation DescribePodIdentityAssociation TagResource UntagResource
                    UpdatePodIdentityAssociation
                    """,
                "{clusterRegion}:{account}:podidentityassociation/{cluster}/{any}"),
            passing("pods.eks.amazonaws.com"));
    return Stream.concat(Stream.of(assume), inClusters.filter(_ -> !spec.clusters().isEmpty()))
        .toList();
  }
}
