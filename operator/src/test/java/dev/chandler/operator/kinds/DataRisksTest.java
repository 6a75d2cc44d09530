package dev.chandler.operator.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.aws.Overrides;
import dev.chandler.aws.bucket.BucketKind;
import dev.chandler.aws.cache.CacheKind;
import dev.chandler.aws.database.DatabaseKind;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.aws.kafka.KafkaClusterKind;
import dev.chandler.aws.kafka.KafkaUserKind;
import dev.chandler.aws.queue.QueueKind;
import dev.chandler.aws.topic.TopicKind;
import dev.chandler.core.DataRisks;
import dev.chandler.core.Json;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.KindType;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DataRisksTest {
  private static final Map<String, Overrides> OVERRIDES =
      Map.of(
          "Bucket",
          BucketKind.OVERRIDES,
          "Catalog",
          BucketKind.OVERRIDES,
          "Queue",
          QueueKind.OVERRIDES,
          "Topic",
          TopicKind.OVERRIDES,
          "Cache",
          CacheKind.OVERRIDES,
          "Database",
          DatabaseKind.OVERRIDES,
          "KafkaCluster",
          KafkaClusterKind.OVERRIDES,
          "KafkaUser",
          KafkaUserKind.OVERRIDES,
          "Identity",
          IdentityKind.OVERRIDES);

  static Stream<String> kinds() {
    return AllKinds.OFFLINE.stream().filter(KindType::isManaged).map(KindType::name);
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void everyFieldAndOverrideHasADecision(String name) {
    var kind = AllKinds.OFFLINE.get(name);
    var fields =
        kind.schema()
            .at("/properties/spec/properties")
            .propertyStream()
            .map(Map.Entry::getKey)
            .flatMap(field -> field.equals("overrides") ? overrides(name) : Stream.of(field))
            .toList();

    assertThat(((ManagedKind<?>) kind.logic()).risks().byField().keySet())
        .containsExactlyInAnyOrderElementsOf(fields);
  }

  /** Otherwise the guard's hold of a Preset's change would come too late, or not cover it. */
  @ParameterizedTest
  @MethodSource("kinds")
  void aFieldThatPermitsLossIsAFlagThatARemovalReadsAfresh(String name) {
    var kind = AllKinds.OFFLINE.get(name);

    for (var field : ((ManagedKind<?>) kind.logic()).risks().fields(DataRisks.Risk.PERMITS_LOSS)) {
      assertThat(((ManagedKind<?>) kind.logic()).removalFields())
          .contains(field.replaceAll("\\..*", ""));
    }
  }

  private static Stream<String> overrides(String kind) {
    return kind.equals("Resource")
        ? Stream.empty()
        : Json.read(OVERRIDES.get(kind).schema())
            .path("properties")
            .propertyStream()
            .map(it -> "overrides." + it.getKey());
  }
}
