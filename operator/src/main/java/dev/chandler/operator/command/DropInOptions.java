package dev.chandler.operator.command;

import dev.chandler.operator.roles.DropIns;
import picocli.CommandLine.Option;

/** Which older tools to stand in for. Give {@code manifests} the same. */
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
