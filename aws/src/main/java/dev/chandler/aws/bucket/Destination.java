package dev.chandler.aws.bucket;

import dev.chandler.api.BucketSpec;
import dev.chandler.core.Outputs;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a Bucket that logs or replicates to another knows of it.
 *
 * @param kmsKeyArn the key that encrypts its new objects
 * @param locksNewObjects whether it has a default retention
 */
record Destination(
    String name,
    String arn,
    String region,
    String accountId,
    @Nullable String kmsKeyArn,
    boolean versioned,
    boolean hasObjectLock,
    boolean locksNewObjects) {

  /** The outputs that a Bucket has for this purpose, beyond its {@link BucketOutputs}. */
  static Outputs outputsOf(BucketSpec spec) {
    return new Outputs(
        Map.of(
            "versioned", spec.versioning(),
            "hasObjectLock", BucketKind.hasObjectLock(spec),
            "locksNewObjects", spec.objectLock() != null && spec.objectLock().days() != null));
  }
}
