package dev.chandler.kinds.bucket;

import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.Tools;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.AwsErrors;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.aws.Tags;
import dev.chandler.tofu.Lookup;
import java.util.Optional;
import software.amazon.awssdk.core.exception.SdkException;

/** Finds a bucket by name. Names are global, so it may be in another region or account. */
record BucketLookup(Placement place) implements Lookup {
  @Override
  public String id() {
    return place.name() + "@" + place.region();
  }

  @Override
  public Optional<Existing> find(Tools tools) {
    var s3 = tools.get(Aws.class).s3(place.connection());
    try {
      var tags =
          s3.getBucketTagging(
                  request ->
                      request.bucket(place.name()).expectedBucketOwner(place.account().accountId()))
              .tagSet();
      var owner =
          tags.stream()
              .filter(tag -> tag.key().equals(Tags.OWNER))
              .map(tag -> tag.value())
              .findFirst();
      return Optional.of(new Existing(owner.orElse(null)));
    } catch (SdkException e) {
      return switch (AwsErrors.code(e)) {
        case "NoSuchBucket" -> Optional.empty();
        case "NoSuchTagSet" -> Optional.of(new Existing(null));
        case "AccessDenied",
            "AllAccessDisabled",
            "PermanentRedirect",
            "AuthorizationHeaderMalformed" ->
            throw Failure.permanent(
                Reason.NameTaken,
                "Bucket "
                    + place.name()
                    + " exists in another account or region, or the Account's role may not read its tags",
                "Chandler has not touched it. Declare this object again with another spec.name, or allow s3:GetBucketTagging.");
        default -> throw AwsErrors.triage("looking for bucket " + place.name(), e);
      };
    }
  }
}
