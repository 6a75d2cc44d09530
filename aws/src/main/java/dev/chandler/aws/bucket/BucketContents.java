package dev.chandler.aws.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.NotEmpty;
import dev.chandler.aws.Placement;
import dev.chandler.tofu.Resource;
import software.amazon.awssdk.core.exception.SdkException;

/** S3 deletes only a bucket that has no objects and no old versions. */
record BucketContents(Placement place, boolean forced) implements Resource.Contents {
  @Override
  public void checkRemovable(JsonNode attributes) {
    // The provider reads force_destroy from state, which for a replacement holds the value that
    // was last applied.
    if (forced && attributes.path("force_destroy").asBoolean()) {
      return;
    }
    var name = attributes.path("bucket").asText();
    try {
      if (NotEmpty.hasObjects(
          place.aws().s3(place.connection().in(attributes.path("region").asText())), name)) {
        throw NotEmpty.of("Bucket " + name + " is not empty: it has objects or old versions");
      }
    } catch (SdkException e) {
      throw AwsErrors.triage("listing bucket " + name, e);
    }
  }
}
