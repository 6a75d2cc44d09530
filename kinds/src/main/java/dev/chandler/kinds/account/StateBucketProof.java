package dev.chandler.kinds.account;

import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.kinds.aws.Connection;
import software.amazon.awssdk.core.exception.SdkException;

/** Sees that the bucket for an Account's state is there, before any Ledger is sent to it. */
record StateBucketProof(Connection connection, String bucket) implements ProofStep {
  @Override
  public String fingerprint() {
    return Json.digest(this);
  }

  @Override
  public Progress prove(Job job, Outputs outputs) {
    try {
      job.tools()
          .get(Aws.class)
          .s3(connection)
          .listObjectsV2(request -> request.bucket(bucket).maxKeys(1));
      return new Progress.Done(Outputs.NONE);
    } catch (SdkException e) {
      throw AwsErrors.triage("listing the state bucket " + bucket, e);
    }
  }
}
