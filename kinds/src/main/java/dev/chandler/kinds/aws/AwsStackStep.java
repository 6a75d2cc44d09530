package dev.chandler.kinds.aws;

import dev.chandler.tofu.StackStep;
import dev.chandler.tofu.Triage;

/** A stack of the AWS provider. */
public interface AwsStackStep extends StackStep {
  @Override
  default Triage triage() {
    return AwsErrors::triage;
  }
}
