package dev.chandler.aws.topic;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.core.Action;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Plan;
import dev.chandler.core.Progress;
import dev.chandler.core.Step;
import dev.chandler.core.StepContext;
import java.util.List;

/**
 * Ends the subscriptions of retained queues that the topic is no longer shared with. A Queue that
 * still exists ends its own, since SNS bars a queue for three days if another account removes it.
 */
record UnsubscribeStep(Placement place, List<String> queueArns) implements Step {

  @Override
  public String fingerprint() {
    return Json.digest(queueArns);
  }

  @Override
  public boolean onlyWithdraws() {
    return true;
  }

  @Override
  public Plan plan(StepContext context) {
    var ended =
        TopicStep.subscriptions(place).stream()
            .filter(it -> queueArns.contains(it.endpoint()))
            .toList();
    return Plan.of(
        ended.stream()
            .map(
                it ->
                    new Action(
                            Action.Verb.DELETE,
                            "subscription of " + it.endpoint(),
                            false,
                            List.of())
                        .marked(Impact.TAKES_ACCESS_AWAY))
            .toList(),
        () -> {
          for (var each : ended) {
            AwsErrors.write(
                "unsubscribing " + each.endpoint(),
                () ->
                    place
                        .aws()
                        .sns(place.connection())
                        .unsubscribe(it -> it.subscriptionArn(each.subscriptionArn())));
          }
          return Outputs.NONE;
        });
  }

  @Override
  public Plan planRemoval(StepContext context) {
    return Plan.nothing(Outputs.NONE);
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
