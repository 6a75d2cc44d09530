package dev.chandler.kinds.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.kinds.aws.Connection;
import dev.chandler.kinds.aws.NotEmpty;
import dev.chandler.tofu.Resource;
import software.amazon.awssdk.core.exception.SdkException;

/** S3 deletes only a bucket that has no objects and no old versions. */
record BucketContents(Connection connection, boolean forced) implements Resource.Contents {
  @Override
  public void checkRemovable(JsonNode attributes, Tools tools) {
    // The provider goes by state, which a replacement finds as it was last applied.
    if (forced && attributes.path("force_destroy").asBoolean()) {
      return;
    }
    var name = attributes.path("bucket").asText();
    try {
      if (NotEmpty.hasObjects(
          tools.get(Aws.class).s3(connection.in(attributes.path("region").asText())), name)) {
        throw NotEmpty.of("Bucket " + name + " is not empty: it has objects or old versions");
      }
    } catch (SdkException e) {
      throw AwsErrors.triage("listing bucket " + name, e);
    }
  }
}
