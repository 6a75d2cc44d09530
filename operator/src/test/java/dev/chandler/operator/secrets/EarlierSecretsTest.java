package dev.chandler.operator.secrets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.manifests.ObjectKey;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Secrets as releases wrote them that recorded neither a change's time nor the keys that they
 * added.
 */
class EarlierSecretsTest {
  private static final ObjectKey CACHE = new ObjectKey("Cache", "shop", "a");
  private static final Instant WRITTEN = Instant.parse("2030-01-02T00:00:00Z");
  private static final Instant NOW = Instant.parse("2030-06-01T00:00:00Z");

  @Test
  void theApiServerSaysWhenOneChangedAndALaterWriteKeepsThatTime() {
    var secret = earlier("chandler.dev/made-for: Cache/a");
    var relabelled =
        secret
            .edit()
            .editMetadata()
            .addToLabels("a", "b")
            .withManagedFields()
            .endMetadata()
            .build();
    var rotated = secret.edit().addToData("password", "bmV3").build();

    assertThat(LastChange.of(secret)).isEqualTo(WRITTEN);
    assertThat(LastChange.of(LastChange.noted(secret, relabelled, NOW))).isEqualTo(WRITTEN);
    assertThat(LastChange.of(LastChange.noted(secret, rotated, NOW))).isEqualTo(NOW);
  }

  @Test
  void renewedCredentialsAreNoChange() {
    var secret = earlier("chandler.dev/renewed-keys: password");
    var renewed = secret.edit().addToData("password", "bmV3").build();

    assertThat(LastChange.of(LastChange.noted(secret, renewed, NOW))).isBefore(WRITTEN);
  }

  @Test
  void anAdoptedOneLosesNoKeyAndNeedsNoWrite() {
    var whole = earlier("chandler.dev/adopted-by: Cache/a");
    var shared = earlier("chandler.dev/adopted-keys: 'host=Cache/a,password=Cache/a'");
    var host = Map.of("host", "aA==");

    assertThat(new AdoptedSecret(CACHE, whole).whole(host)).isEqualTo(whole);
    assertThat(new AdoptedSecret(CACHE, shared).part(host).getData()).isEqualTo(shared.getData());
  }

  @Test
  void anObjectThatLeavesASharedOneTakesOnlyTheKeysThatItAdded() {
    var other = new ObjectKey("Queue", "shop", "b");
    var first = new AdoptedSecret(CACHE, earlier("")).part(Map.of("port", "MQ==", "host", "aA=="));
    var both = new AdoptedSecret(other, first).part(Map.of("url", "dQ=="));

    var left = new AdoptedSecret(CACHE, both).ended();

    assertThat(left.getData()).containsOnlyKeys("host", "password", "url");
    assertThat(new AdoptedSecret(other, left).ended()).isEqualTo(earlier(""));
  }

  private static Secret earlier(String annotations) {
    return Trees.bind(
        Trees.ofYaml(
            """
            {metadata: {name: s, creationTimestamp: '2030-01-01T00:00:00Z', annotations: {%s}, managedFields: [
               {manager: fabric8-kubernetes-client, time: '%s', fieldsV1: {'f:data': {}}},
               {manager: kubectl-label, time: '2030-03-01T00:00:00Z', fieldsV1: {'f:metadata': {}}}]},
             data: {host: aA==, password: b2xk}}
            """
                .formatted(annotations, WRITTEN)),
        Secret.class);
  }
}
