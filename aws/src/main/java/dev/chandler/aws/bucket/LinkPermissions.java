package dev.chandler.aws.bucket;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;

/** The permissions to connect a Bucket to queues and other buckets. */
record LinkPermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "buckets";
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of(
            "s3",
            "GetBucketNotification PutBucketLogging PutBucketNotification PutReplicationConfiguration",
            "::{name}"),
        CommonPermissions.passing("s3.amazonaws.com"));
  }
}
