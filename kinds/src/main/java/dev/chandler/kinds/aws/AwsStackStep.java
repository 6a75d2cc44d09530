package dev.chandler.kinds.aws;

import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.StackStep;
import java.util.List;

/** A stack of the AWS provider. */
public interface AwsStackStep extends StackStep {
  @Override
  default CloudRules rules() {
    return new AwsRules(stack(), false, List.of());
  }
}
