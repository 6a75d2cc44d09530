package dev.chandler.aws.identity;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Streams;
import dev.chandler.api.Delivery;
import dev.chandler.api.EksCluster;
import dev.chandler.api.PolicyStatement;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.OutsideStatements;
import dev.chandler.aws.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A role's trust policy, which admits its service accounts' pods in the Account's clusters. */
record TrustPolicy(
    Deliveries deliveries,
    CloudAccount account,
    String namespace,
    List<String> serviceAccounts,
    List<PolicyStatement> outsiders) {
  Delivery delivery() {
    return deliveries.delivery();
  }

  TrustPolicy withoutPods() {
    return new TrustPolicy(Deliveries.ONLY_SECRET, account, namespace, List.of(), outsiders);
  }

  List<String> issuers() {
    return Oidc.issuers(account.clusters());
  }

  String providerArn(String issuer) {
    return Oidc.providerArn(account.partition(), account.accountId(), issuer);
  }

  String regionOf(EksCluster cluster) {
    return requireNonNullElse(cluster.region(), account.region());
  }

  /**
   * The policy's statements. It always trusts Chandler's own principal, so that Chandler can prove
   * the role's access before any pod exists.
   */
  List<Statement> statements() {
    var own = Statement.assumedByChandler(account.principal());
    var pods =
        Stream.concat(
            issuers().stream()
                .filter(_ -> deliveries.include(Delivery.WebIdentity))
                .map(this::federated),
            Stream.of(agent())
                .filter(
                    _ ->
                        deliveries.include(Delivery.PodIdentity) && !account.clusters().isEmpty()));
    var others =
        outsiders.stream().flatMap(it -> new OutsideStatements(account).trusting(it).stream());
    return Streams.concat(Stream.of(own), pods, others).toList();
  }

  /** The statements without Chandler's own, unless pods get their credentials through Chandler. */
  List<Statement> forPods() {
    var all = statements();
    return deliveries.include(Delivery.Secret) || all.size() == 1
        ? all
        : all.subList(1, all.size());
  }

  /** The service accounts as a condition's value. IAM shows a list of one as that one. */
  private Object eachServiceAccount(String prefix) {
    var values = serviceAccounts.stream().map(it -> prefix + it).toList();
    return values.size() == 1 ? values.getFirst() : values;
  }

  private Statement federated(String issuer) {
    var host = Oidc.hostOf(issuer);
    return new Statement(
        "Allow",
        Map.of("Federated", providerArn(issuer)),
        List.of("sts:AssumeRoleWithWebIdentity"),
        null,
        Map.of(
            "StringEquals",
            Map.of(
                host + ":sub",
                eachServiceAccount("system:serviceaccount:" + namespace + ":"),
                host + ":aud",
                PodToken.WEB_IDENTITY.audience())));
  }

  private Statement agent() {
    var clusters =
        account.clusters().stream()
            .map(
                it ->
                    String.join(
                        ":",
                        "arn",
                        account.partition(),
                        "eks",
                        regionOf(it),
                        account.accountId(),
                        "cluster/" + it.name()))
            .toList();
    return new Statement(
        "Allow",
        Map.of("Service", "pods.eks.amazonaws.com"),
        Statement.ASSUME_WITH_TAGS,
        null,
        Map.of(
            "StringEquals",
            Map.of(
                "aws:RequestTag/eks-cluster-arn", clusters,
                "aws:RequestTag/kubernetes-namespace", namespace,
                "aws:RequestTag/kubernetes-service-account", eachServiceAccount(""))));
  }
}
