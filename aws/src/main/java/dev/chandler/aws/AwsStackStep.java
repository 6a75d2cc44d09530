package dev.chandler.aws;

import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Planner;
import dev.chandler.tofu.StackStep;
import java.util.List;

/** A step whose stack uses the AWS provider. */
public interface AwsStackStep extends StackStep {
  Placement place();

  @Override
  default Planner planner() {
    return place().gateways().planner();
  }

  @Override
  default CloudRules rules() {
    return new AwsRules(place().gateways(), stack(), false, List.of());
  }
}
