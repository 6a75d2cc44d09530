package dev.chandler.aws.queue;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What dependents know of a queue.
 *
 * @param deadLetterArn set if it has a dead-letter queue of its own
 * @param kmsKeyArns every key that it has had, since old messages keep theirs
 */
public record QueueOutputs(
    String name,
    String arn,
    String url,
    String region,
    @Nullable String deadLetterArn,
    List<String> kmsKeyArns) {}
