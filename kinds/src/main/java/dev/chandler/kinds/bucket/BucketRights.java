package dev.chandler.kinds.bucket;

import dev.chandler.api.AccountSpec;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.Right;
import java.util.List;
import java.util.Set;

/** The rights to manage buckets in S3. */
public record BucketRights() implements Need {
  @Override
  public String policy() {
    return "buckets";
  }

  @Override
  public Set<String> destructive() {
    return Set.of("s3:DeleteBucket", "s3:DeleteObjectVersion");
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    return List.of(
        Right.of(
            "s3",
            """
                CreateBucket DeleteBucket DeleteBucketPolicy GetAccelerateConfiguration GetBucketAcl
                GetBucketCORS GetBucketLocation GetBucketLogging GetBucketObjectLockConfiguration
                GetBucketPolicy GetBucketPublicAccessBlock GetBucketRequestPayment GetBucketTagging
                GetBucketVersioning GetBucketWebsite GetEncryptionConfiguration GetLifecycleConfiguration
                GetReplicationConfiguration ListBucket ListBucketVersions ListTagsForResource
                PutAccelerateConfiguration PutBucketCORS PutBucketObjectLockConfiguration PutBucketPolicy
                PutBucketPublicAccessBlock PutBucketRequestPayment PutBucketTagging PutBucketVersioning
                PutBucketAcl PutEncryptionConfiguration PutLifecycleConfiguration TagResource UntagResource
                """,
            "::{name}"),
        // For force_destroy.
        Right.of("s3", "DeleteObject DeleteObjectVersion", "::{name}/{any}"));
  }
}
