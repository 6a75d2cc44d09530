package dev.chandler.aws.account;

import com.google.common.base.Splitter;
import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.Connection;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.ProofStep;
import dev.chandler.core.StepContext;
import software.amazon.awssdk.arns.Arn;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.model.StsException;

/** Asks STS who Chandler is in an account. */
record CallerProof(AwsGateways gateways, Connection connection) implements ProofStep {
  private record Caller(String accountId, String principal) {}

  @Override
  public String fingerprint() {
    return Json.digest(connection);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    var aws = gateways.aws();
    try {
      var caller = aws.sts(connection).getCallerIdentity();
      var principal =
          connection.roleArn() != null
              ? connection.roleArn()
              : principal(Arn.fromString(caller.arn()), aws);
      return new Progress.Done(Outputs.of(new Caller(caller.account(), principal)));
    } catch (SdkException e) {
      // STS refuses a role that was created along with the Account until IAM has propagated it.
      if (connection.roleArn() != null && e instanceof StsException && AwsErrors.status(e) == 403) {
        return context
            .backoff()
            .waitUntilDeadline(AwsErrors.describe("assuming " + connection.roleArn(), e));
      }
      throw AwsErrors.triage("checking the credentials", e);
    }
  }

  /**
   * The ARN of the caller's user or role. The role is read from IAM, since a session's ARN omits
   * the role's path, which a trust policy needs.
   */
  private String principal(Arn caller, Aws aws) {
    var parts = Splitter.on('/').splitToList(caller.resourceAsString());
    if (!parts.getFirst().equals("assumed-role")) {
      return caller.toString();
    }
    return aws.iam(connection).getRole(request -> request.roleName(parts.get(1))).role().arn();
  }
}
