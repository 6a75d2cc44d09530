package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(Fixtures.DISRUPTIVE)
class LeftoverTest {
  @Test
  void aKeyThatAKilledRunMadeIsFoundByItsTagAndGoesWithItsObject(Team team) throws IOException {
    team.declare(
        "Recipe",
        team.namespace(),
        Json.write(
            Map.of(
                "namespaces",
                Map.of(),
                "module",
                Map.of(
                    "files",
                    Map.of(
                        "main.tf",
                        """
        variable "tags" { type = map(string) }
        resource "aws_kms_key" "this" {
          description = "%s"
          tags        = var.tags
        }
        """
                            .formatted(team.namespace()))))));
    var kms = team.rig().cloud().kms();
    Supplier<List<String>> states =
        () ->
            kms.listKeysPaginator().keys().stream()
                .map(key -> kms.describeKey(it -> it.keyId(key.keyId())).keyMetadata())
                .filter(it -> it.description().equals(team.namespace()))
                .map(it -> it.keyStateAsString())
                .toList();

    try (var held =
        team.rig().inject(Fault.of(Fault.Effect.STALL_REPLY, "CreateKey", "").limitedTo(1))) {
      team.declare(
          "Resource",
          "key",
          "{recipe: " + team.namespace() + ", deletionPolicy: Delete, forceDestroy: true}");
      eventually().until(() -> held.hits() == 1 && states.get().size() == 1);
      team.rig().children("tofu apply").forEach(Rig::kill);
    }
    team.awaitReady("Resource", "key");
    team.delete("Resource", "key");

    assertThat(states.get()).containsExactly("PendingDeletion");
  }
}
