package dev.chandler.aws.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.Tags;
import dev.chandler.tofu.Lookup;
import dev.chandler.tofu.Lookup.Absent;
import dev.chandler.tofu.Lookup.Unowned;
import dev.chandler.tofu.Lookup.Unreadable;
import dev.chandler.tofu.Resource;
import java.util.function.BiConsumer;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/** Finds a bucket by name. Names are global, so it may be in another region or account. */
record BucketLookup(Placement place) implements Lookup {
  @Override
  public String id() {
    return place.name() + "@" + place.region();
  }

  @Override
  public String idIn(JsonNode attributes) {
    return attributes.path("bucket").asText() + "@" + attributes.path("region").asText();
  }

  @Override
  public Found seenIn(JsonNode attributes) {
    return Tags.ownerIn(attributes);
  }

  @Override
  public Found find() {
    var s3 = place.aws().s3(place.connection());
    try {
      var tags =
          s3.getBucketTagging(
                  request ->
                      request.bucket(place.name()).expectedBucketOwner(place.account().accountId()))
              .tagSet();
      return Found.taggedWith(
          tags.stream()
              .filter(tag -> tag.key().equals(Tags.OWNER))
              .map(tag -> tag.value())
              .findFirst());
    } catch (SdkException e) {
      return switch (AwsErrors.code(e)) {
        case "NoSuchBucket" -> new Absent();
        case "NoSuchTagSet" -> new Unowned();
        case "AccessDenied",
            "AllAccessDisabled",
            "PermanentRedirect",
            "AuthorizationHeaderMalformed" ->
            new Unreadable(AwsErrors.describe("reading its tags", e));
        default -> throw AwsErrors.triage("looking for bucket " + place.name(), e);
      };
    }
  }

  /** Finds one of the bucket's settings, through a call that gets a 404 where it is not set. */
  Resource.Setting setting(BiConsumer<S3Client, String> read) {
    return new Resource.Setting(
        id(),
        () -> {
          try {
            read.accept(place.aws().s3(place.connection()), place.name());
            return true;
          } catch (SdkException e) {
            if (AwsErrors.status(e) == 404) {
              return false;
            }
            throw AwsErrors.triage("reading the settings of bucket " + place.name(), e);
          }
        });
  }
}
