package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.chandler.api.Api;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What is applied before the operator's first start. */
@ResourceLock(Fixtures.DISRUPTIVE)
class UnregisteredTest {
  @Test
  void noPodStartsUnwiredAndNoObjectLooksReady(Team team) {
    var kube = team.rig().kube();
    Rig.kill(team.rig().process("operator"));
    kube.resources(MutatingWebhookConfiguration.class).withName(Api.OPERATOR).delete();
    team.declare("Bucket", "a", "{account: absent}");
    var asking = kube.resource(team.podUsing("p", "bucket/a").build());

    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> asking.dryRun().create())
                    .hasMessageContaining("is not registered"));
    assertThat(team.create(team.podUsing("plain", ""))).isNotNull();
    assertThat(team.status("Bucket", "a").observedGeneration())
        .as("what Flux compares")
        .isEqualTo(-1);
  }
}
