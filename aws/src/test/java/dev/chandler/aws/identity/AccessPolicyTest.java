package dev.chandler.aws.identity;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.chandler.api.Bucket;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.bucket.BucketOutputs;
import dev.chandler.core.Address;
import dev.chandler.core.Json;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccessPolicyTest {
  private static final String KEY = "arn:aws:kms:eu-west-1:111122223333:key/k";
  private static final BucketKind BUCKETS = new BucketKind(AwsGateways.NONE);
  private static final Kinds KINDS =
      new Kinds(_ -> List.of(new KindType<>(Bucket.class, BucketSpec.class, BUCKETS)));

  @Test
  void aReaderOfAnEncryptedBucketMayOnlyDecryptThroughS3() {
    var statement = last(policy(List.of(access("a", IdentitySpec.Level.Read, KEY))).document());

    assertThat(statement.get("Action").toString()).isEqualTo("[\"kms:Decrypt\"]");
    assertThat(statement.at("/Resource/0").asText()).isEqualTo(KEY);
    assertThat(statement.at("/Condition/StringEquals/kms:ViaService").asText())
        .isEqualTo("s3.eu-west-1.amazonaws.com");
  }

  @Test
  void aWriterMayMakeDataKeys() {
    assertThat(
            last(policy(List.of(access("a", IdentitySpec.Level.Write, KEY))).document())
                .get("Action")
                .toString())
        .contains("kms:GenerateDataKey");
  }

  @Test
  void aPolicyThatIamWouldRefuseIsRefusedFirst() {
    var many =
        IntStream.range(0, 100)
            .mapToObj(i -> access("b".repeat(50) + i, IdentitySpec.Level.ReadWrite))
            .toList();

    var spec = Json.convert(Map.of(), IdentitySpec.class);

    assertThatThrownBy(() -> AccessPolicy.checkLength(policy(many), spec))
        .hasMessageContainingAll("spec.access", "10240");
  }

  private static PolicyDocument policy(List<Access> access) {
    return PolicyDocument.from(AccessPolicy.statements(KINDS, access, List.of()));
  }

  private static Access access(String name, IdentitySpec.Level level, String... keys) {
    return BUCKETS.access(
        new IdentitySpec.Access(name, null, null, null, null, null, null, level),
        Outputs.of(
            new BucketOutputs(
                name, "arn:aws:s3:::" + name, "eu-west-1", "111122223333", List.of(keys))),
        new Lineage(new Address("test", "111122223333", "shop", "Identity", "app"), Map.of()));
  }

  private static JsonNode last(String policy) {
    return Iterables.getLast(Json.read(policy).get("Statement"));
  }
}
