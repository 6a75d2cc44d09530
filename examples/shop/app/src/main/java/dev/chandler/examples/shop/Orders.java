package dev.chandler.examples.shop;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;

/**
 * Keeps an order in the shop's bucket, and reads it back.
 *
 * <p>It has no configuration of its own: the bucket's name, the region and the credentials all come
 * from what Chandler gave its pod.
 */
public final class Orders {
  private static final String KEY = "orders/1.txt";

  private Orders() {}

  /** The arguments, if any, are the order's text. */
  public static void main(String[] args) {
    var bucket = requireNonNull(System.getenv("UPLOADS_BUCKET"), "UPLOADS_BUCKET is not set");
    var order = args.length > 0 ? String.join(" ", args) : "40 fathoms of rope";
    try (var s3 = S3Client.create()) {
      if (!read(s3, bucket).equals(Optional.of(order))) {
        s3.putObject(request -> request.bucket(bucket).key(KEY), RequestBody.fromString(order));
        System.out.println("wrote s3://" + bucket + "/" + KEY);
      }
      System.out.println(
          "read  s3://" + bucket + "/" + KEY + ": " + read(s3, bucket).orElseThrow());
    }
  }

  private static Optional<String> read(S3Client s3, String bucket) {
    try {
      return Optional.of(
          s3.getObjectAsBytes(request -> request.bucket(bucket).key(KEY)).asUtf8String());
    } catch (NoSuchKeyException absent) {
      return Optional.empty();
    }
  }
}
