package dev.chandler.sdk.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.runtime.json.Trees;
import io.fabric8.zjsonpatch.JsonPatch;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PatchTest {
  @Property(seed = "6", tries = 2000)
  void anotherLibraryTurnsTheOneIntoTheOtherWithIt(
      @ForAll("objects") JsonNode before, @ForAll("objects") JsonNode after) {
    assertThat(JsonPatch.apply(Patch.between(before, after), before)).isEqualTo(after);
    assertThat(Patch.between(before, before.deepCopy())).isEmpty();
  }

  @Property(seed = "6", tries = 2000)
  void anEditOfAModelThatKnowsEverythingIsCarriedOverWhole(
      @ForAll("objects") JsonNode before, @ForAll("objects") JsonNode after) {
    var target = Trees.of(before);

    Edits.carry(target, before, after);

    assertThat(target).isEqualTo(after);
  }

  @Provide
  Arbitrary<JsonNode> objects() {
    return maps(3).map(Trees.JSON::valueToTree);
  }

  private static Arbitrary<Map<String, Object>> maps(int depth) {
    return Arbitraries.maps(Arbitraries.of("name", "a", "a/b", "m~n"), values(depth)).ofMaxSize(3);
  }

  private static Arbitrary<Object> values(int depth) {
    Arbitrary<Object> scalars = Arbitraries.of(1, 2, "x", "y", true);
    return depth == 0
        ? scalars
        : Arbitraries.oneOf(
            scalars,
            values(depth - 1).list().ofMaxSize(5).asGeneric(),
            maps(depth - 1).asGeneric());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {l: [{name: a}, {name: b}]}       | {l: [{name: new}, {name: a, x: 1}, {name: b, x: 1}]} | add /l/0, add /l/1/x, add /l/2/x
          {l: [{name: a}, {name: b, x: 1}]} | {l: [{name: b, x: 2}]}                               | remove /l/0, replace /l/0/x
          {l: [a, b, c]}                    | {l: [a, x, c]}                                       | replace /l/1
          {}                                | {m: {k: v}}                                          | add /m
          {}                                | {"~1": v}                                            | add /~01
          {n: null}                         | {}                                                   | remove /n
          """)
  void saysNoMoreThanWhatChanged(String before, String after, String expected) {
    assertThat(Patch.between(Trees.ofYaml(before), Trees.ofYaml(after)))
        .map(it -> it.path("op").asText() + " " + it.path("path").asText())
        .containsExactly(expected.split(", ", -1));
  }

  @Test
  void aNumberOfAnotherJavaTypeIsNoChange() {
    assertThat(Patch.between(Trees.parse("{\"n\": 1}"), Trees.JSON.createObjectNode().put("n", 1L)))
        .isEmpty();
  }

  @Test
  void longListsThatShareNothingAreStillRight() {
    var before = Trees.of(Map.of("l", IntStream.range(0, 3000).boxed().toList()));
    var after = Trees.of(Map.of("l", IntStream.range(5000, 7000).boxed().toList()));

    assertThat(JsonPatch.apply(Patch.between(before, after), before)).isEqualTo(after);
  }
}
