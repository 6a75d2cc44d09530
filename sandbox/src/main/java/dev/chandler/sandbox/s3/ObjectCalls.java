package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.sqs.Deliveries;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;

/** A call about objects, which moto answers once the bucket's settings have been checked. */
record ObjectCalls(Bucket bucket, Call call, Deliveries deliveries) {
  /** Answers the call, once everything that follows from it has happened. */
  Reply answer() throws IOException {
    var reply = carryOut();
    for (var change : ObjectChange.by(bucket, call, reply)) {
      follow(change);
    }
    new AccessLogs(bucket).write(call, reply);
    var quiet =
        call.operation().action().equals("DeleteObjects")
            && call.request().text().contains("<Quiet>true</Quiet>");
    return quiet ? reply.saying(reply.text().replaceAll("(?s)<Deleted>.*?</Deleted>", "")) : reply;
  }

  /** Does what a change leads to. A replica is announced too, but never replicated in turn. */
  private void follow(ObjectChange change) throws IOException {
    if (change.event().equals(ObjectChange.COMPLETED)) {
      new ObjectLock(bucket).retain(change.object());
    }
    new Notifications(bucket, deliveries).announce(change, call.caller());
    var replicator = Replicator.of(bucket);
    if (replicator.isPresent()) {
      for (var replica : replicator.get().replicate(change)) {
        new Notifications(replica.object().bucket(), deliveries)
            .announce(replica, replicator.get().role());
      }
    }
  }

  private Reply carryOut() throws IOException {
    var request = call.request();
    var source = ObjectVersion.copiedBy(bucket, call);
    if (source.isPresent()) {
      keysOf(source.get()).checkDecrypting(source.get().head());
    }
    return switch (call.operation().action()) {
      case "PutObject" -> upload(KeyUse.GENERATE);
      case "CreateMultipartUpload" -> upload(KeyUse.GENERATE, KeyUse.DECRYPT);
      case "UploadPart" -> {
        Encryption.checkNotBlocked(bucket, call);
        yield forward(request);
      }
      case "PutObjectAcl" -> {
        Acls.checkChange(bucket, call);
        yield forward(request);
      }
      case "GetObject" -> {
        var reply = forward(request);
        keysOf(ObjectVersion.of(bucket, call)).checkDecrypting(reply);
        yield Encryption.reported(reply, call);
      }
      case "DeleteObject" -> {
        // moto takes any value of this header for true.
        var bypass = Boolean.parseBoolean(request.header(ObjectLock.BYPASS));
        yield forward(request.with(ObjectLock.BYPASS, bypass ? "true" : ""));
      }
      case "HeadObject" -> Encryption.reported(forward(request), call);
      default -> forward(request);
    };
  }

  private Reply upload(String... keyActions) throws IOException {
    Acls.checkUpload(bucket, call);
    Encryption.checkNotBlocked(bucket, call);
    var request = keysOf(ObjectVersion.of(bucket, call)).encrypting(call.request(), keyActions);
    var isCopy = ObjectVersion.copiedBy(bucket, call).isPresent();
    return Encryption.reported(forward(isCopy ? ObjectLock.withChecksum(request) : request), call);
  }

  private ObjectKeys keysOf(ObjectVersion object) {
    return new ObjectKeys(object.bucket(), object.key(), call.caller());
  }

  /** Calls moto as the bucket's owner, since moto keeps an object's tags with whoever calls. */
  private Reply forward(Request request) throws IOException {
    return call.operation().isWrite()
        ? bucket.moto().write(bucket.owner(), request)
        : bucket.moto().read(bucket.owner(), request);
  }
}
