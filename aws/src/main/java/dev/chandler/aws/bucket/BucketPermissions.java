package dev.chandler.aws.bucket;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;
import java.util.Set;

/** The permissions to manage buckets in S3. */
public record BucketPermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "buckets";
  }

  @Override
  public Set<String> destructive() {
    return Set.of("s3:DeleteBucket", "s3:DeleteObjectVersion");
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of(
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
        Permission.of("s3", "DeleteObject DeleteObjectVersion", "::{name}/{any}"));
  }
}
