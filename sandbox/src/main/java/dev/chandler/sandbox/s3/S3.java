package dev.chandler.sandbox.s3;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.sqs.Deliveries;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServiceContext;
import java.io.IOException;
import java.util.List;

/** Answers the calls about a bucket, to S3 or S3 Control, that the gateway has authorized. */
public final class S3 {
  private final ServiceContext surroundings;
  private final Moto moto;
  private final Deliveries deliveries;
  private final Store<ObjectNode> extras;

  public S3(ServiceContext surroundings, Deliveries deliveries) {
    this.surroundings = surroundings;
    this.deliveries = deliveries;
    moto = surroundings.moto();
    extras = new Store<>(surroundings.folder().resolve("s3/buckets"), ObjectNode.class);
  }

  /** Returns the permissions that a call needs. The caller must have all of them. */
  public List<Requirement> requirements(Call call) {
    return new BucketAccess(bucket(call), call).requirements();
  }

  public Reply answer(Call call) throws IOException {
    checkExpectedOwner(call);
    if (call.operation().resource().contains("/")) {
      return new ObjectCalls(bucket(call), call, deliveries).answer();
    }
    return call.operation().isWrite() ? change(bucket(call), call) : read(bucket(call), call);
  }

  private Reply read(Bucket bucket, Call call) throws IOException {
    return switch (call.operation().action()) {
      case "GetBucketEncryption" -> Encryption.get(existing(bucket));
      case "GetBucketLifecycleConfiguration" -> Lifecycle.get(bucket);
      case "GetBucketNotificationConfiguration" ->
          new Notifications(existing(bucket), deliveries).get();
      case "GetBucketLogging" -> new AccessLogs(existing(bucket)).get();
      case "GetBucketReplication" -> new Replication(existing(bucket)).get();
      case "GetBucketRequestPayment" -> BucketSettings.payer(existing(bucket));
      case "GetBucketTagging" -> BucketTags.get(bucket);
      case "ListTagsForResource" -> BucketTags.list(existingResource(bucket));
      case "GetBucketAcl", "GetObjectLockConfiguration", "ListObjectVersions" ->
          withoutPlaceholders(moto.forward(call));
      default -> moto.forward(call);
    };
  }

  /** Makes one change at a time, since most read a setting before they write it. */
  private synchronized Reply change(Bucket bucket, Call call) throws IOException {
    if (call.operation().action().startsWith("Put")) {
      existing(bucket);
    }
    return switch (call.operation().action()) {
      case "CreateBucket" -> Creation.create(bucket, call);
      case "DeleteBucket" -> delete(bucket, call);
      case "PutBucketAcl" -> {
        Acls.checkChange(bucket, call);
        yield moto.forward(call);
      }
      case "PutBucketEncryption" -> Encryption.put(bucket, S3Errors.parse(call));
      case "PutBucketLifecycleConfiguration" -> Lifecycle.put(bucket, call);
      case "PutBucketNotificationConfiguration" -> new Notifications(bucket, deliveries).put(call);
      case "PutBucketOwnershipControls" -> Acls.putOwnership(bucket, S3Errors.parse(call));
      case "PutBucketPolicy" -> BucketPolicy.put(bucket, call);
      case "PutBucketLogging" -> new AccessLogs(bucket).put(call);
      case "PutBucketReplication" -> new Replication(bucket).put(call);
      case "DeleteBucketReplication" -> new Replication(existing(bucket)).delete();
      case "PutBucketRequestPayment" -> BucketSettings.putPayer(bucket, call);
      case "PutBucketTagging" ->
          BucketTags.replace(bucket, BucketTags.in(S3Errors.parse(call), "TagSet"));
      case "PutBucketVersioning" -> BucketSettings.putVersioning(bucket, call);
      case "PutObjectLockConfiguration" -> new ObjectLock(bucket).put(call);
      case "TagResource" -> BucketTags.add(existingResource(bucket), S3Errors.parse(call));
      case "UntagResource" -> BucketTags.remove(existingResource(bucket), call.request());
      default -> moto.forward(call);
    };
  }

  private Reply delete(Bucket bucket, Call call) throws IOException {
    var reply = moto.forward(call);
    if (reply.succeeded()) {
      bucket.forgetExtras();
    }
    return reply;
  }

  private void checkExpectedOwner(Call call) throws IOException {
    var expected = call.request().header("x-amz-expected-bucket-owner");
    if (expected.isEmpty()) {
      return;
    }
    if (!expected.matches("\\d{12}")) {
      throw new Refused(
          400,
          "InvalidBucketOwnerAWSAccountID",
          "The value of the expected bucket owner parameter must be an AWS Account ID... ["
              + expected
              + "]");
    }
    if (!expected.equals(bucket(call).owner()) && bucket(call).exists()) {
      throw new Refused(403, "AccessDenied", "Access Denied");
    }
  }

  private Bucket bucket(Call call) {
    return new Bucket(
        surroundings, extras, call.account(), call.operation().bucket().orElseThrow());
  }

  /** Removes the elements that moto fills in, and S3 leaves out. */
  private static Reply withoutPlaceholders(Reply reply) throws IOException {
    return reply.saying(
        reply
            .text()
            .replaceAll(
                "<DisplayName>[^<]*</DisplayName>|<Delimiter>None</Delimiter>|<(Days|Years)>0</\\1>",
                ""));
  }

  private static Bucket existing(Bucket bucket) throws IOException {
    if (!bucket.exists()) {
      throw S3Errors.noSuchBucket();
    }
    return bucket;
  }

  /** Requires the bucket to exist, with S3 Control's error. */
  private static Bucket existingResource(Bucket bucket) throws IOException {
    if (!bucket.exists()) {
      throw new Refused(404, "NoSuchResource", "The specified resource doesn't exist.");
    }
    return bucket;
  }
}
