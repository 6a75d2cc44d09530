package dev.chandler.operator.command;

import dev.chandler.operator.roles.DropIns;
import picocli.CommandLine.Option;

/**
 * The flags that choose which older tools Chandler replaces. Pass the same flags to {@code chandler
 * manifests}.
 */
final class DropInOptions {
  @Option(
      names = "--aws-iam-roles",
      description =
          "Takes the place of kube-aws-iam-controller: AWSIAMRoles, and pods that mount a Secret aws-iam-<role>.")
  boolean awsIamRoles;

  @Option(
      names = "--kiam",
      description =
          "Takes the place of kiam and kube2iam: pods with the annotation iam.amazonaws.com/role.")
  boolean kiam;

  DropIns dropIns() {
    return new DropIns(awsIamRoles, kiam);
  }
}
