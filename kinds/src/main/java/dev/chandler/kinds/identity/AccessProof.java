package dev.chandler.kinds.identity;

import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.core.exception.SdkException;

/** Assumes the role and uses each level of access, with calls that change nothing. */
record AccessProof(Session session, List<BucketAccess> access) implements ProofStep {
  @Override
  public String fingerprint() {
    return Json.digest(this);
  }

  @Override
  public Progress prove(Job job, Outputs outputs) {
    var aws = job.tools().get(Aws.class);
    var doing = "assuming " + session.roleArn();
    try {
      var keys = session.start(aws);
      var asRole =
          AwsRequestOverrideConfiguration.builder()
              .credentialsProvider(
                  StaticCredentialsProvider.create(
                      AwsSessionCredentials.create(
                          keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken())))
              .build();
      for (var each : access) {
        doing = "using bucket " + each.bucket().name() + " as the role";
        use(each, aws, asRole);
      }
      return new Progress.Done(Outputs.NONE);
    } catch (SdkException e) {
      // IAM takes seconds to show a new role or policy everywhere, and says "denied" meanwhile.
      if (AwsErrors.status(e) == 403) {
        return job.patience().await(AwsErrors.describe(doing, e));
      }
      throw AwsErrors.triage(doing, e);
    }
  }

  private void use(BucketAccess access, Aws aws, AwsRequestOverrideConfiguration asRole) {
    var bucket = access.bucket();
    var s3 = aws.s3(session.connection().in(bucket.region()));
    if (access.level().reads()) {
      s3.listObjectsV2(
          request -> request.bucket(bucket.name()).maxKeys(1).overrideConfiguration(asRole));
    }
    if (access.level().writes()) {
      s3.listMultipartUploads(
          request -> request.bucket(bucket.name()).maxUploads(1).overrideConfiguration(asRole));
    }
  }
}
