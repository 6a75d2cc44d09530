package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Requirement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The permissions that a call about a bucket needs. The gateway adds each bucket's policy. */
record BucketAccess(Bucket bucket, Call call) {
  List<Requirement> requirements() {
    var operation = call.operation();
    var needs = new ArrayList<Requirement>();
    switch (operation.action()) {
      case "CreateBucket" -> needs.add(Requirement.of(call, operation.resource()));
      case "PutBucketReplication" -> {
        needs.add(on(bucket, operation.permission(), operation.resource()));
        var role = Replication.roleIn(call);
        needs.add(
            Requirement.of(call, "iam:PassRole", role)
                .ownedBy(Caller.accountOf(role), "")
                .given(
                    Map.of(
                        "iam:passedtoservice",
                        "s3.amazonaws.com",
                        "iam:associatedresourcearn",
                        bucket.arn())));
      }
      case "DeleteObjects" -> {
        for (var named : S3Errors.parse(call).all("Object")) {
          var object = new ObjectVersion(bucket, named.text("Key"), named.text("VersionId"));
          needs.add(on(bucket, object.permission("Delete"), object.arn()));
        }
        if (needs.isEmpty()) {
          throw S3Errors.malformed();
        }
      }
      default -> needs.add(on(bucket, operation.permission(), operation.resource()));
    }
    if (Boolean.parseBoolean(call.request().header(ObjectLock.BYPASS))) {
      List.copyOf(needs)
          .forEach(it -> needs.add(on(bucket, "s3:BypassGovernanceRetention", it.resource())));
    }
    ObjectVersion.copiedBy(bucket, call)
        .ifPresent(it -> needs.add(on(it.bucket(), it.permission("Get"), it.arn())));
    return needs;
  }

  private Requirement on(Bucket owning, String action, String resource) {
    return Requirement.of(call, action, resource).ownedBy(owning.owner(), "");
  }
}
