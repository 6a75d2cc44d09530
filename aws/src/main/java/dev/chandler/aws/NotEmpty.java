package dev.chandler.aws;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import software.amazon.awssdk.services.s3.S3Client;

/** Builds the failure that stalls a deletion which would lose data. */
public final class NotEmpty {
  private NotEmpty() {}

  /** The cause is a clause such as "Bucket b has objects". */
  public static Failure of(String cause) {
    return Failure.permanent(
        Reason.NotEmpty,
        cause,
        "Nothing has been deleted. To keep it, set spec.deletionPolicy to Retain. To delete it with its data, set spec.forceDestroy to true. Or empty it, and run chandler reconcile.");
  }

  public static boolean hasObjects(S3Client s3, String bucket) {
    var listing = s3.listObjectVersions(request -> request.bucket(bucket).maxKeys(1));
    return !listing.versions().isEmpty() || !listing.deleteMarkers().isEmpty();
  }
}
