package dev.chandler.aws.queue;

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
    List<String> kmsKeyArns) {}
