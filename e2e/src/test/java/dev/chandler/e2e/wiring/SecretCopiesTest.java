package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SecretCopiesTest {
  @Test
  void whatLeavesTheSpecLeavesTheCopies(Team team) {
    team.createSecret("theirs", Map.of("own", "1", "url", "theirs"));
    team.provision("Queue", "a", "{secret: {name: first}}");

    team.provision(
        "Queue", "a", "{secret: {name: theirs, adopt: true, template: {EXTRA: '{{ arn }}'}}}");
    assertThat(team.secretResource("first").get()).isNull();
    assertThat(team.secret("theirs")).containsKeys("own", "url", "arn", "EXTRA");

    team.provision("Queue", "a", "{secret: {name: theirs, adopt: true}}");
    assertThat(team.secret("theirs")).containsKey("arn").doesNotContainKey("EXTRA");

    team.provision("Queue", "a", "{secret: {name: shared, adopt: true, keys: [arn, name]}}");
    assertThat(team.secret("theirs"))
        .isEqualTo(Map.of("own", "1", "url", team.secret("a-queue").get("url")));
    assertThat(team.secretResource("theirs").require().getMetadata().getAnnotations()).isEmpty();

    team.provision("Queue", "a", "{secret: {name: shared, adopt: true, keys: [name]}}");
    assertThat(team.secret("shared")).containsOnlyKeys("name");

    team.provision("Queue", "a", "{}");
    assertThat(team.secret("shared")).isEmpty();
  }

  @Test
  void anImmutableSecretIsReplacedIfChandlerMadeIt(Team team) {
    team.createSecret("db", Map.of("k", "v"));
    team.create(team.podUsing("p", "secret/db"));
    team.provision("Queue", "a", "{}");

    for (var name : List.of("a-queue", "a-queue-env", "db-secret-env")) {
      var right = team.secret(name);
      freeze(team, name);
      eventually().until(() -> team.secret(name), right::equals);
    }

    team.createSecret("theirs", Map.of());
    var theirs = freeze(team, "theirs");
    team.declare("Queue", "a", "{secret: {name: theirs, adopt: true}}");
    assertThat(team.await("Queue", "a", Reason.SecretConflict))
        .contains("Secret theirs is immutable")
        .doesNotContain("Status(");
    assertThat(team.secretResource("theirs").require()).isEqualTo(theirs);
  }

  private static Secret freeze(Team team, String name) {
    return team.secretResource(name)
        .edit(it -> it.edit().withImmutable().withData(Map.of("wrong", "eA==")).build());
  }
}
