package dev.chandler.aws.identity;

import dev.chandler.aws.Oidc;

/**
 * A projected service account token. It uses the same names as EKS's own webhook, which leaves a
 * volume alone if one with such a name exists.
 */
public record PodToken(String volume, String folder, String file, String audience) {
  public static final PodToken WEB_IDENTITY =
      new PodToken(
          "aws-iam-token",
          "/var/run/secrets/eks.amazonaws.com/serviceaccount",
          "token",
          Oidc.AUDIENCE);
  public static final PodToken POD_IDENTITY =
      new PodToken(
          "eks-pod-identity-token",
          "/var/run/secrets/pods.eks.amazonaws.com/serviceaccount",
          "eks-pod-identity-token",
          "pods.eks.amazonaws.com");

  public String path() {
    return folder + "/" + file;
  }
}
