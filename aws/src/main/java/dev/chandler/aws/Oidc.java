package dev.chandler.aws;

import dev.chandler.api.EksCluster;
import java.util.List;
import java.util.stream.Stream;

/** The names that IAM and EKS use when a service account assumes a role through OIDC. */
public final class Oidc {
  /** The audience that STS requires in a token. */
  public static final String AUDIENCE = "sts.amazonaws.com";

  /** On a service account, the role that EKS gives its pods. */
  public static final String ROLE_ANNOTATION = "eks.amazonaws.com/role-arn";

  private Oidc() {}

  public static List<String> issuers(List<EksCluster> clusters) {
    return clusters.stream().flatMap(it -> Stream.ofNullable(it.oidcIssuer())).distinct().toList();
  }

  /** An issuer as IAM names it, in ARNs and in condition keys. */
  public static String hostOf(String issuer) {
    return issuer.substring("https://".length());
  }

  public static String providerArn(String partition, String accountId, String issuer) {
    return "arn:" + partition + ":iam::" + accountId + ":oidc-provider/" + hostOf(issuer);
  }
}
