package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class DeletionTest {
  @Test
  void aBucketThatIsNotEmptySaysSoAndKeepsItsProtection(Team team) {
    var name = team.provision("Bucket", "a", "{deletionPolicy: Delete}");
    team.rig().cloud().put(name, "k", "data");
    var writes = team.rig().writes(name);

    team.object("Bucket", "a").delete();

    assertThat(team.await("Bucket", "a", Reason.NotEmpty)).contains(name, "Retain");
    assertThat(team.rig().writes(name)).isEqualTo(writes);

    team.declare("Bucket", "a", "{deletionPolicy: Retain}");
    eventually().until(() -> team.object("Bucket", "a").get() == null);
    assertThat(team.rig().cloud().get(name, "k")).isEqualTo("data");
  }

  @Test
  void deletingTheNamespaceKeepsTheDataAndRemovesTheRole(Team team) {
    var bucket = team.provision("Bucket", "a", "{}");
    team.provision("Identity", "app", "{access: [{bucket: a, level: Read}]}");
    var namespace = team.rig().kube().namespaces().withName(team.namespace());

    namespace.delete();

    eventually().until(() -> namespace.get() == null);
    assertThat(team.rig().writes(bucket)).noneMatch(action -> action.startsWith("Delete"));
    assertThat(team.ledger("Bucket", "a")).isNotNull();
    assertThat(team.rig().cloud().roles(team.prefix())).isEmpty();
  }

  @Test
  void deletingAMistakenRedeclarationSparesWhatWasRetained(Team team) {
    var retained = team.provision("Bucket", "a", "{}");
    team.delete("Bucket", "a");
    team.declare("Bucket", "a", "{name: " + team.prefix() + "other, deletionPolicy: Delete}");
    team.await("Bucket", "a", Reason.AwaitingApproval);

    team.delete("Bucket", "a");

    assertThat(team.rig().cloud().buckets(team.prefix())).containsExactly(retained);
  }

  @Test
  void aBucketThatHasChangedHandsIsNotDestroyedByItsOldOwner(Team team, Team heir) {
    var name = team.prefix() + "data";
    var forced = "{name: " + name + ", overrides: {force_destroy: true}, deletionPolicy: Delete}";
    team.provision("Bucket", "old", forced);
    var cloud = team.rig().cloud();
    cloud.put(name, "k", "data");
    cloud.s3().deleteBucketTagging(it -> it.bucket(name));
    heir.declare("Bucket", "new", "{name: " + name + ", adopt: true}");
    heir.await("Bucket", "new", Reason.AwaitingApproval);
    heir.annotate("Bucket", "new", Annotations.APPROVE, heir.status("Bucket", "new").plan().id());
    heir.awaitReady("Bucket", "new");
    var writes = team.rig().writes(name);

    team.reconcile("Bucket", "old");
    assertThat(team.await("Bucket", "old", Reason.Vanished)).contains("belongs to another object");
    assertThat(team.status("Bucket", "old").is(Status.AVAILABLE)).isFalse();
    team.delete("Bucket", "old");

    assertThat(team.rig().writes(name)).isEqualTo(writes);
    assertThat(cloud.get(name, "k")).isEqualTo("data");
  }

  @Test
  void aForceDestroyThatWasWithdrawnNoLongerCounts(Team team) {
    var name =
        team.provision("Bucket", "a", "{deletionPolicy: Delete, overrides: {force_destroy: true}}");
    team.rig().cloud().put(name, "k", "data");
    team.declare("Bucket", "a", "{deletionPolicy: Delete, lifecycle: [{prefix: a-bad-edit}]}");
    team.await("Bucket", "a", Reason.InvalidSpec);

    team.object("Bucket", "a").delete();
    team.await("Bucket", "a", Reason.NotEmpty);

    team.declare("Bucket", "a", "{deletionPolicy: Delete, overrides: {force_destroy: true}}");
    eventually().until(() -> team.rig().cloud().buckets(name).isEmpty());
  }

  @Test
  void whatWasMadeButNeverRecordedIsNotOrphaned(Team team) throws IOException {
    var name = team.provision("Identity", "a", "{}");
    team.rig().kube().resource(team.ledger("Identity", "a")).delete();
    try (var _ = team.rig().inject(Fault.of(Fault.Effect.DENY, "GetRole", name))) {
      team.reconcile("Identity", "a");
      team.await("Identity", "a", Reason.CloudRefused);
    }

    team.delete("Identity", "a");

    assertThat(team.rig().cloud().roles(name)).isEmpty();
  }
}
