package dev.chandler.aws.queue;

import com.google.common.base.Strings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What dependents know of a queue.
 *
 * @param deadLetterArn set if the queue has a dead-letter queue of its own
 * @param kmsKeyArns every key that the queue has had, since old messages stay encrypted with old
 *     keys
 */
public record QueueOutputs(
    String name,
    String arn,
    String url,
    String region,
    @Nullable String deadLetterArn,
    List<String> kmsKeyArns) {
  static final String DEAD_LETTER_ARN = "deadLetterArn";

  /** A later output cannot unset an earlier one, so an empty ARN says that there is no queue. */
  public QueueOutputs {
    deadLetterArn = Strings.emptyToNull(deadLetterArn);
  }
}
