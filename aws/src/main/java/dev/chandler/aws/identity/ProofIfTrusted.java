package dev.chandler.aws.identity;

import dev.chandler.aws.AwsErrors;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import software.amazon.awssdk.core.exception.SdkException;

/**
 * Proves a role's access if the role trusts Chandler, and else notes that it was not checked. It is
 * for a role that Chandler may not change, and that pods assume by themselves.
 */
record ProofIfTrusted(AccessProof proof) implements ProofStep {
  @Override
  public String fingerprint() {
    return proof.fingerprint();
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    try {
      var _ = proof.session().start(proof.gateways().aws());
    } catch (SdkException e) {
      if (!AwsErrors.code(e).startsWith("AccessDenied")) {
        throw AwsErrors.triage("assuming " + proof.session().roleArn(), e);
      }
      return new Progress.Done(
          Outputs.note(
              "trust", "Its access was not checked, since the role does not trust Chandler"));
    }
    return proof.prove(context, outputs);
  }
}
