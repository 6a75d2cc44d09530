package dev.chandler.operator.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.type.TypeReference;
import dev.chandler.api.Recipe;
import dev.chandler.api.Status;
import dev.chandler.runtime.json.TolerantSerialization;
import io.fabric8.kubernetes.api.model.DefaultKubernetesResourceList;
import io.fabric8.kubernetes.api.model.WatchEvent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ClientsTest {
  private static final String RECIPE =
      "{\"apiVersion\": \"chandler.dev/v1\", \"kind\": \"Recipe\", \"metadata\": {\"name\": \"r\"}, \"spec\": {\"type\": \"kept\", %s}, \"status\": {%s}}";

  private final TolerantSerialization json = Clients.serialization();

  static Stream<Arguments> specs() {
    return Stream.of(
        Arguments.of(
            "\"values\": {\"a\": " + "[".repeat(9000) + "]".repeat(9000) + "}",
            "spec.values: is nested more than"),
        Arguments.of(
            "\"values\": {\"" + "k".repeat(50_001) + "\": 1}",
            "spec.values: has a key of more than"),
        Arguments.of(
            "\"values\": {\"a\": " + "9".repeat(5000) + "}",
            "spec.values: has a number of more than"),
        Arguments.of(
            "\"rollout\": {\"toleratedFailures\": 4294967296}",
            "spec.rollout.toleratedFailures: is out of range"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("specs")
  void whatCannotBeReadIsMarkedAloneInAListAndInAnEvent(String spec, String reason) {
    var odd = RECIPE.formatted(spec, "");
    var list =
        json.unmarshal(
                "{\"items\": [%s, %s]}".formatted(odd, RECIPE.formatted("\"inputs\": []", "")),
                new TypeReference<DefaultKubernetesResourceList<Recipe>>() {})
            .getItems();
    var event = json.unmarshal("{\"type\": \"ADDED\", \"object\": " + odd + "}", WatchEvent.class);

    assertThat(TolerantSerialization.unreadable(list.getLast())).isEmpty();
    for (var copy :
        List.of(
            json.unmarshal(odd, Recipe.class),
            list.getFirst(),
            json.convertValue(event.getObject(), Recipe.class))) {
      assertThat(TolerantSerialization.unreadable(copy).orElseThrow()).startsWith(reason);
      assertThat(copy.getSpec().type()).isEqualTo("kept");
      assertThatThrownBy(() -> json.asJson(copy)).hasMessageContaining("cannot be written back");
    }
  }

  @Test
  void aSpecOfALaterReleaseIsAbsentAndNeverItsDefault() {
    var recipe =
        json.unmarshal(
            RECIPE.formatted("\"given\": {\"a\": \"Later\"}", "\"revision\": \"1\""), Recipe.class);

    assertThat(recipe.getSpec()).isNull();
    assertThat(TolerantSerialization.unreadable(recipe).orElseThrow()).startsWith("spec.given.a");
    assertThat(recipe.status().field("revision").orElseThrow()).isEqualTo("1");
  }

  @Test
  void aForgedStatusLosesOnlyWhatCannotBeRead() {
    var status =
        "\"password\": {\"version\": 4294967296}, \"accountId\": \"1\", \"conditions\": [{}]";

    var recipe = json.unmarshal(RECIPE.formatted("\"inputs\": []", status), Recipe.class);

    assertThat(TolerantSerialization.unreadable(recipe)).isEmpty();
    assertThat(recipe.status().accountId()).isEqualTo("1");
    assertThat(recipe.status().is(Status.READY)).isFalse();
  }
}
