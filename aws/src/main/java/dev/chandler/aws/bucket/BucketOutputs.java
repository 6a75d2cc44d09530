package dev.chandler.aws.bucket;

import java.util.List;

/**
 * What dependents know of a bucket.
 *
 * @param kmsKeyArns every key that the bucket has had, since old objects stay encrypted with old
 *     keys
 */
public record BucketOutputs(
    String name, String arn, String region, String accountId, List<String> kmsKeyArns) {}
