package dev.chandler.aws.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NotEmpty;
import dev.chandler.aws.Placement;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.tofu.Resource;
import software.amazon.awssdk.core.exception.SdkException;

/** S3 deletes only a bucket that has no objects and no old versions. */
record BucketContents(Placement place, boolean forced) implements Resource.Contents {
  /** The provider would lift the locks that it can, and fail at the others half-way through. */
  private static Failure locked(String name) {
    return Failure.permanent(
        Reason.NotEmpty,
        "Bucket "
            + name
            + " has Object Lock and is not empty, and Chandler never empties such a bucket",
        "Nothing has been deleted. To keep it, set spec.deletionPolicy to Retain. Or empty it once its locks have ended, and run chandler reconcile.");
  }

  @Override
  public void checkRemovable(JsonNode attributes) {
    // The provider reads force_destroy from state, which for a replacement holds the value that
    // was last applied.
    var isLocked = attributes.path("object_lock_enabled").asBoolean();
    if (forced && attributes.path("force_destroy").asBoolean() && !isLocked) {
      return;
    }
    var name = attributes.path("bucket").asText();
    try {
      if (NotEmpty.hasObjects(
          place.aws().s3(place.connection().in(attributes.path("region").asText())), name)) {
        throw isLocked
            ? locked(name)
            : NotEmpty.of("Bucket " + name + " is not empty: it has objects or old versions");
      }
    } catch (SdkException e) {
      throw AwsErrors.triage("listing bucket " + name, e);
    }
  }
}
