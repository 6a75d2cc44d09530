package dev.chandler.aws.bucket;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.tofu.Lookup;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.S3Client;

/** Reads the settings that a bucket has before it is adopted. */
record FoundBucket(Placement place) {

  Optional<JsonNode> observe(BucketSpec spec) {
    if (!Set.of(new Lookup.Unowned(), new Lookup.Owned(place.owner()))
        .contains(new BucketLookup(place).find())) {
      return Optional.empty();
    }
    var found = JsonNodeFactory.instance.objectNode().put("kmsKeyArn", key().orElse(null));
    TakenStatements.observe(found, spec, Map.of(TakenStatements.MAIN, policy().orElse("")));
    return isVersioned().map(it -> found.put("versioning", it));
  }

  private S3Client s3() {
    return place.aws().s3(place.connection());
  }

  private Optional<String> key() {
    return AwsErrors.unlessAbsent(
        "reading the encryption of " + place.name(),
        () ->
            s3()
                .getBucketEncryption(it -> it.bucket(place.name()))
                .serverSideEncryptionConfiguration()
                .rules()
                .stream()
                .flatMap(it -> Stream.ofNullable(it.applyServerSideEncryptionByDefault()))
                .flatMap(it -> Stream.ofNullable(it.kmsMasterKeyID()))
                .filter(it -> it.matches(CloudSpec.KMS_KEY))
                .findFirst());
  }

  private Optional<String> policy() {
    return AwsErrors.unlessAbsent(
        "reading the policy of " + place.name(),
        () -> Optional.of(s3().getBucketPolicy(it -> it.bucket(place.name())).policy()));
  }

  private Optional<Boolean> isVersioned() {
    return AwsErrors.unlessAbsent(
        "reading the versioning of " + place.name(),
        () ->
            Optional.of(
                "Enabled"
                    .equals(
                        s3().getBucketVersioning(it -> it.bucket(place.name())).statusAsString())));
  }
}
