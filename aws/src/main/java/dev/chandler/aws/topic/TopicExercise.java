package dev.chandler.aws.topic;

import dev.chandler.aws.PodClients;
import dev.chandler.core.kind.Exercise;
import java.util.Map;
import java.util.Set;

/** Publishes a message. */
record TopicExercise() implements Exercise {
  @Override
  public String describe() {
    return "an SNS topic";
  }

  @Override
  public Map<String, Object> spec(String name, Set<String> others) {
    return Map.of("forceDestroy", true);
  }

  @Override
  public Map<String, Object> change() {
    return Map.of("overrides", Map.of("display_name", "Made by chandler doctor"));
  }

  @Override
  public Set<String> usedWith() {
    return Set.of("Identity");
  }

  @Override
  public void use(String cloudName, Map<String, String> binding) {
    var pod = PodClients.fromEnvironment();
    var arn = binding.get("arn");
    // A Preset may make it a FIFO topic.
    var group = String.valueOf(arn).endsWith(TopicKind.FIFO) ? "exercise" : null;
    pod.aws()
        .sns(pod.connection())
        .publish(
            it ->
                it.topicArn(arn)
                    .message(cloudName)
                    .messageGroupId(group)
                    .messageDeduplicationId(group));
  }
}
