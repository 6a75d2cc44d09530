package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import java.io.IOException;
import java.util.List;

/** A bucket's lifecycle rules, kept as they were sent, since moto drops parts of them. */
final class Lifecycle {
  private static final String MINIMUM_SIZE = "x-amz-transition-default-minimum-object-size";
  private static final List<String> MINIMUM_SIZES =
      List.of("all_storage_classes_128K", "varies_by_storage_class");

  private Lifecycle() {}

  static Reply get(Bucket bucket) throws IOException {
    var reply = bucket.get("lifecycle");
    if (!reply.succeeded()) {
      return reply;
    }
    return bucket
        .extra(Bucket.Extra.LIFECYCLE)
        .map(reply::saying)
        .orElse(reply)
        .with(
            MINIMUM_SIZE,
            bucket.extra(Bucket.Extra.MINIMUM_TRANSITION_SIZE).orElse(MINIMUM_SIZES.getFirst()));
  }

  static Reply put(Bucket bucket, Call call) throws IOException {
    var size = call.request().headers().getOrDefault(MINIMUM_SIZE, MINIMUM_SIZES.getFirst());
    if (!MINIMUM_SIZES.contains(size)) {
      throw new Refused(
          400, "InvalidRequest", "Invalid TransitionDefaultMinimumObjectSize found: " + size);
    }
    S3Errors.parse(call).all("Rule").forEach(it -> new LifecycleRule(it).check());
    var reply = bucket.moto().forward(call);
    if (!reply.succeeded()) {
      return reply;
    }
    bucket.keep(Bucket.Extra.LIFECYCLE, call.request().text());
    bucket.keep(Bucket.Extra.MINIMUM_TRANSITION_SIZE, size);
    return reply.with(MINIMUM_SIZE, size);
  }
}
