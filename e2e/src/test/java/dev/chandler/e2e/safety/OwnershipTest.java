package dev.chandler.e2e.safety;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerKey;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.SecondCluster;
import dev.chandler.e2e.rig.Team;
import dev.chandler.operator.ledger.InstallationSecrets;
import dev.chandler.operator.ledger.SecretLedgerStore;
import dev.chandler.operator.secrets.Checksum;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * A copy of the cluster, or a new namespace with an old name, does not own what the first one made.
 */
class OwnershipTest {
  @Test
  void aRestoredCopyStandsByUntilATakeoverAndSoDoesOneWithNoState(Team blue, @TempDir Path folder)
      throws IOException {
    var name = blue.namespace();
    var account =
        "{region: us-east-1, endpoint: '" + blue.rig().gateway().address() + "', namespaces: {}}";
    var spec = "{account: " + name + "%s}";
    blue.declare("Account", name, account);
    var role = blue.provision("Identity", "app", spec.formatted(""));
    var bucket = blue.provision("Bucket", "a", spec.formatted(""));
    var backup =
        List.of(
            blue.ledger("Account", name),
            blue.ledger("Identity", "app"),
            blue.ledger("Bucket", "a"));
    var writes = blue.rig().writes(blue.prefix());

    try (var other = new Rig()) {
      var green = SecondCluster.restore(blue, other, backup);
      green.declare("Account", name, account);
      green.declare("Identity", "app", spec.formatted(""));
      green.declare("Bucket", "a", spec.formatted(""));
      green.await("Identity", "app", Reason.Standby);
      green.await("Bucket", "a", Reason.Standby);
      green.delete("Identity", "app");
      assertThat(blue.rig().writes(blue.prefix())).isEqualTo(writes);

      other.chandler("takeover").ok();
      assertThat(green.provision("Identity", "app", spec.formatted(""))).isEqualTo(role);
      assertThat(green.provision("Bucket", "a", spec.formatted(", tags: {from: green}")))
          .isEqualTo(bucket);
      blue.declare("Bucket", "a", spec.formatted(", tags: {from: blue}"));
      blue.await("Bucket", "a", Reason.Standby);
      blue.delete("Identity", "app");
      assertThat(blue.rig().cloud().roles(role)).hasSize(1);

      blue.delete("Bucket", "a");
      blue.rig().kube().resource(blue.ledger("Bucket", "a")).delete();
      blue.declare("Bucket", "a", spec.formatted(", tags: {from: blue}"));
      blue.await("Bucket", "a", Reason.Standby);
      assertThat(blue.rig().cloud().bucketTags(bucket)).containsEntry("from", "green");
      changesItsKey(green, folder.resolve("new.key"));
      blue.rig().chandler("takeover", name).ok();
      assertThat(blue.awaitReady("Bucket", "a").name()).isEqualTo(bucket);
    }
  }

  /** In the second cluster, whose key no other test shares. */
  private static void changesItsKey(Team team, Path file) throws IOException {
    team.deploy("app", "bucket/a");
    team.awaitFollowed("app");
    var followed =
        team.deployment("app").require().getMetadata().getAnnotations().get("chandler.dev/secrets");

    team.rig().chandler("state", "change-key", "--key-file", file.toString()).ok();
    team.provision("Queue", "later", "{}");
    team.reconcile("Bucket", "a");
    team.awaitReady("Bucket", "a");

    var store = new SecretLedgerStore(team.rig().kube(), Api.NAMESPACE);
    var key = new LedgerKey(Files.readString(file));
    assertThat(store.list())
        .hasSizeGreaterThan(3)
        .allSatisfy(
            it -> assertThat(new Ledger(it.address(), store, key).entry().basis()).isNotNull());
    assertThat(followed)
        .contains(
            new Checksum(InstallationSecrets.read(team.rig().kube()).key())
                .of(team.secretResource("a-bucket").require()));
  }

  @Test
  void aNewNamespaceGetsRetainedDataOnlyWithAnApprovalFromBeyondIt(Team old) {
    var rig = old.rig();
    var bucket = old.provision("Bucket", "a", "{}");
    var namespace = rig.kube().namespaces().withName(old.namespace());
    namespace.delete();
    eventually().until(() -> namespace.get() == null);
    var team = new Team(rig, old.namespace());
    rig.kubectl(
            "-n",
            team.namespace(),
            "create",
            "rolebinding",
            "lead",
            "--clusterrole=admin",
            "--user=lead")
        .ok();

    team.declare("Bucket", "a", "{deletionPolicy: Delete}");
    team.await("Bucket", "a", Reason.AwaitingApproval);
    team.delete("Bucket", "a");
    var plan = team.chandler(Team.manifest("Bucket", "a", "{}"), "plan", "-f", "-").ok();
    team.declare("Bucket", "a", "{}");

    assertThat(team.await("Bucket", "a", Reason.AwaitingApproval))
        .contains(bucket, "retained it on");
    var id = team.status("Bucket", "a").plan().id();
    assertThat(plan).contains(id, "inherit Bucket " + bucket);
    assertThat(team.secretResource("a-bucket").get()).isNull();
    assertThat(
            rig.kubectl(
                    "-n",
                    team.namespace(),
                    "--as=lead",
                    "annotate",
                    "bucket/a",
                    Annotations.APPROVE + "=" + id)
                .failed(1))
        .contains("all namespaces");
    team.approve("Bucket", "a");
    assertThat(team.secret("a-bucket")).containsEntry("bucket", bucket);
  }
}
