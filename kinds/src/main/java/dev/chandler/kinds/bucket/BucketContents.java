package dev.chandler.kinds.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.kinds.aws.Connection;
import dev.chandler.tofu.Resource;
import software.amazon.awssdk.core.exception.SdkException;

/** S3 deletes only a bucket that has no objects and no old versions. */
record BucketContents(Connection connection, boolean forced) implements Resource.Contents {
  @Override
  public void checkRemovable(JsonNode attributes, Tools tools) {
    // The provider goes by state. The spec must agree, since its latest edit may not be applied.
    if (forced && attributes.path("force_destroy").asBoolean()) {
      return;
    }
    var name = attributes.path("bucket").asText();
    try {
      var listing =
          tools
              .get(Aws.class)
              .s3(connection.in(attributes.path("region").asText()))
              .listObjectVersions(request -> request.bucket(name).maxKeys(1));
      if (!listing.versions().isEmpty() || !listing.deleteMarkers().isEmpty()) {
        throw Failure.permanent(
            Reason.NotEmpty,
            "Bucket " + name + " is not empty, so S3 will not delete it",
            "Nothing has been changed. Empty it, old versions too, and run chandler reconcile. Or keep it: undo the edit, or set spec.deletionPolicy to Retain. force_destroy works only once it has been applied.");
      }
    } catch (SdkException e) {
      throw AwsErrors.triage("listing bucket " + name, e);
    }
  }
}
