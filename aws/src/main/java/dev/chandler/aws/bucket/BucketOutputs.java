package dev.chandler.aws.bucket;

import java.util.List;

/**
 * What dependents know of a bucket.
 *
 * @param kmsKeyArns every key that it has had, since old objects keep theirs
 */
public record BucketOutputs(
    String name, String arn, String region, String accountId, List<String> kmsKeyArns) {}
