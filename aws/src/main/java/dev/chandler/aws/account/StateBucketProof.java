package dev.chandler.aws.account;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.Connection;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import software.amazon.awssdk.core.exception.SdkException;

/** Checks that an Account's state bucket can be listed, before any Ledger is written to it. */
record StateBucketProof(AwsGateways gateways, Connection connection, String bucket)
    implements ProofStep {
  @Override
  public String fingerprint() {
    return Json.digest(this);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    try {
      gateways.aws().s3(connection).listObjectsV2(request -> request.bucket(bucket).maxKeys(1));
      return new Progress.Done(Outputs.NONE);
    } catch (SdkException e) {
      throw AwsErrors.triage("listing the state bucket " + bucket, e);
    }
  }
}
