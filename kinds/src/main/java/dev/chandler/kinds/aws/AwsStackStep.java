package dev.chandler.kinds.aws;

import dev.chandler.core.Failure;
import dev.chandler.tofu.StackStep;

/** A stack of the AWS provider. */
public interface AwsStackStep extends StackStep {
  @Override
  default Failure triage(String error) {
    return AwsErrors.triage(error);
  }
}
