package dev.chandler.tofu.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Action;
import dev.chandler.core.Json;
import org.junit.jupiter.api.Test;

class AttributeDiffTest {
  @Test
  void masksWhatTheProviderMarksSensitiveOnEitherSide() {
    var change =
        Json.read(
            """
            {"before": {"password": "old", "user": [{"name": "a", "keys": ["k1"]}], "arn": "x", "size": 1},
             "after": {"password": "new", "user": [{"name": "b", "keys": ["k2"]}], "size": 2},
             "before_sensitive": {"password": true}, "after_sensitive": {"user": [{"keys": true}]},
             "after_unknown": {"arn": true}, "replace_paths": [["user", 0, "name"]]}
            """);

    assertThat(AttributeDiff.of(change))
        .containsExactly(
            new Action.Difference("password", "(sensitive)", "(sensitive)", false),
            new Action.Difference("size", "1", "2", false),
            new Action.Difference("user[0].keys[0]", "(sensitive)", "(sensitive)", false),
            new Action.Difference("user[0].name", "\"a\"", "\"b\"", true));
  }
}
