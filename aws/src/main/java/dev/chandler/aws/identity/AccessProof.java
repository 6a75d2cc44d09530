package dev.chandler.aws.identity;

import dev.chandler.aws.Access;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import java.util.List;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;

/** Assumes the role and uses each level of access, with calls that change nothing. */
record AccessProof(AwsGateways gateways, RoleSession session, List<Access> access)
    implements ProofStep {
  @Override
  public String fingerprint() {
    return Json.digest(this);
  }

  /** Skips drift checks: each proof costs an STS session, and the role's own stage finds drift. */
  @Override
  public boolean isCheckedForDrift() {
    return false;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var aws = gateways.aws();
    var doing = "assuming " + session.roleArn();
    try {
      var keys = session.start(aws);
      var asRole =
          StaticCredentialsProvider.create(
              AwsSessionCredentials.create(
                  keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken()));
      for (var each : access) {
        doing = "using " + each.describe() + " as the role";
        each.prove(aws, session.connection(), asRole);
      }
      return new Progress.Done(Outputs.NONE);
    } catch (SdkException e) {
      // IAM takes seconds to show a new role or policy everywhere, and says "denied" meanwhile.
      if (AwsErrors.status(e) == 403 || AwsErrors.code(e).startsWith("AccessDenied")) {
        return context.backoff().waitUntilDeadline(AwsErrors.describe(doing, e));
      }
      throw AwsErrors.triage(doing, e);
    }
  }
}
