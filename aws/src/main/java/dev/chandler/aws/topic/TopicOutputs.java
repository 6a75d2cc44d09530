package dev.chandler.aws.topic;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What dependents know of a topic.
 *
 * @param kmsKeyArns the team's key; empty if it has none
 * @param hasManagedKey whether the key that AWS manages for SNS encrypts it
 * @param incarnation changes if the topic is made again, which ends its subscriptions
 */
public record TopicOutputs(
    String name,
    String arn,
    String region,
    String accountId,
    List<String> kmsKeyArns,
    boolean hasManagedKey,
    @Nullable String incarnation) {

  public boolean hasOrder() {
    return name.endsWith(TopicKind.FIFO);
  }
}
