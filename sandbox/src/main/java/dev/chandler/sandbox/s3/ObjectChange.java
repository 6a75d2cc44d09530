package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.List;

/**
 * Something that happened to an object.
 *
 * @param event its name in a notification, such as {@code ObjectCreated:Put}
 */
record ObjectChange(String event, ObjectVersion object) {
  static final String PUT = "ObjectCreated:Put";
  static final String COMPLETED = "ObjectCreated:CompleteMultipartUpload";
  static final String MARKED = "ObjectRemoved:DeleteMarkerCreated";
  private static final String DELETED = "ObjectRemoved:Delete";

  /** Returns the changes that a call made, going by moto's reply. */
  static List<ObjectChange> by(Bucket bucket, Call call, Reply reply) throws IOException {
    if (!reply.succeeded()) {
      return List.of();
    }
    if (call.operation().action().equals("DeleteObjects")) {
      return Xml.of(reply).all("Deleted").stream()
          .map(
              it ->
                  removal(
                      new ObjectVersion(bucket, it.text("Key"), it.text("VersionId")),
                      it.text("DeleteMarkerVersionId")))
          .toList();
    }
    var named = ObjectVersion.of(bucket, call);
    var version = reply.header("x-amz-version-id");
    var made = new ObjectVersion(bucket, named.key(), version.equals("null") ? "" : version);
    return switch (call.operation().action()) {
      case "PutObject" -> {
        var copied = ObjectVersion.copiedBy(bucket, call).isPresent();
        yield List.of(new ObjectChange(copied ? "ObjectCreated:Copy" : PUT, made));
      }
      case "CompleteMultipartUpload" -> List.of(new ObjectChange(COMPLETED, made));
      case "DeleteObject" -> List.of(removal(named, made.id()));
      case "PutObjectTagging" -> List.of(new ObjectChange("ObjectTagging:Put", named));
      case "DeleteObjectTagging" -> List.of(new ObjectChange("ObjectTagging:Delete", named));
      default -> List.of();
    };
  }

  private static ObjectChange removal(ObjectVersion named, String marker) {
    return named.id().isEmpty() && !marker.isEmpty()
        ? new ObjectChange(MARKED, new ObjectVersion(named.bucket(), named.key(), marker))
        : new ObjectChange(DELETED, named);
  }

  boolean isCreation() {
    return event.startsWith("ObjectCreated:");
  }
}
