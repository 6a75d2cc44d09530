package dev.chandler.e2e.upgrade;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.addon.Repository;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.reconciler.cluster.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * {@code ./dev upgrade}: the last release makes an {@link Estate}, and this checkout's operator
 * takes it over. With {@code -Dchandler.rewrite=true} it also writes that release's {@link Sample}.
 */
class UpgradeCheck {
  private static final Path RELEASE = Path.of(System.getProperty("chandler.release", ""));

  @Test
  @Timeout(value = 2, unit = TimeUnit.HOURS)
  void todaysOperatorTakesOverWhatTheReleaseMade() throws IOException {
    try (var rig = new Rig();
        var charts = new Repository("").publishWidget("1.0.0", Map.of())) {
      var estate = Estate.build(rig.builtFrom(RELEASE).up("--addons"), charts);
      var before = Sample.of(estate);
      if (Boolean.getBoolean("chandler.rewrite")) {
        Files.writeString(
            Files.createDirectories(Sample.FOLDER).resolve(RELEASE.getFileName() + ".json"),
            Json.pretty(before));
      }
      var reasons = reasons(estate);
      int writes = rig.writes("").size();

      rig.builtFrom(Rig.CHECKOUT).up("--addons");
      checkEach(estate, reasons);

      assertThat(Sample.names(estate)).isEqualTo(before.names());
      assertThat(estate.secrets()).isEqualTo(before.secrets());
      assertThat(estate.shop().replicaSets("app")).as("no workload has rolled").isOne();
      assertThat(
              rig.kube()
                  .secrets()
                  .inNamespace("widget")
                  .withLabel("owner", "helm")
                  .list()
                  .getItems())
          .as("Helm's revisions")
          .hasSize(1);
      assertThat(rig.writes("").stream().skip(writes))
          .as(
              "nothing is written but tags, state, and the two changes to roles that the changelog lists")
          .allMatch(it -> it.matches(".*Tag.*|PutObject|UpdateAssumeRolePolicy|PutRolePolicy"));
      checkNothingIsTakenAway(estate);
      checkWhatWasUnfinished(estate, before);
      checkModule(estate, before);
    }
  }

  private static Map<ObjectKey, String> reasons(Estate estate) {
    return estate.objects().stream()
        .collect(
            toMap(ObjectKey::of, it -> it.status().condition(Status.READY).orElseThrow().reason()));
  }

  /** Compares each object with the cloud, which must leave it where the release had it. */
  private static void checkEach(Estate estate, Map<ObjectKey, String> reasons) {
    reasons.forEach(
        (key, reason) -> {
          var team = key.namespace().equals("far") ? estate.far() : estate.shop();
          team.reconcile(key.kind(), key.name());
          team.await(key.kind(), key.name(), Reason.valueOf(reason));
        });
  }

  private static void checkNothingIsTakenAway(Estate estate) {
    var iam = estate.rig().cloud().iam();
    for (var team : List.of(estate.shop(), estate.far())) {
      var role = team.status("Identity", "irsa").name();
      assertThat(iam.listRolePolicies(it -> it.roleName(role)).policyNames())
          .contains(Estate.STRAY_POLICY);
      assertThat(team.await("Identity", "irsa", Reason.Proven)).contains(Estate.STRAY_POLICY);

      team.annotate(
          "Identity", "irsa", Annotations.APPROVE, team.status("Identity", "irsa").plan().id());
      eventually()
          .until(
              () -> iam.listRolePolicies(it -> it.roleName(role)).policyNames(),
              List.of("access")::equals);
    }
    estate.shop().delete("Identity", "adopted");
    assertThat(estate.rig().cloud().roles("chandler-adopted")).hasSize(1);
  }

  private static void checkWhatWasUnfinished(Estate estate, Sample before) {
    var shop = estate.shop();
    assertThat(estate.rig().cloud().get(estate.provision(shop, "Bucket", "retained", ""), "note"))
        .isEqualTo("kept");
    shop.approve("Queue", "held");
    estate.provision(shop, "Cache", "rotating", "rotationGrace: 1s");
    assertThat(shop.secret("rotating-cache"))
        .isEqualTo(before.secrets().get("shop/rotating-cache"));
    assertThat(shop.clients("rotating-cache").<String>redis(it -> it.ping())).isEqualTo("PONG");

    // The release's IAM policies must also be enough for what is new.
    for (var kind : List.of("Bucket", "Queue", "Cache", "Identity")) {
      estate.provision(estate.far(), kind, "new", "deletionPolicy: Delete");
      estate.far().delete(kind, "new");
    }
    // A Topic needs permissions that the release did not print, and the sandbox's own Account has.
    estate.declare(estate.far(), "Topic", "new", "");
    assertThat(estate.far().await("Topic", "new", Reason.CloudRefused)).contains("Allow this call");
    shop.provision("Topic", "new", "{deletionPolicy: Delete}");
    shop.delete("Topic", "new");
    shop.chandler("", "rotate", "database/orders").ok();
  }

  private static void checkModule(Estate estate, Sample before) {
    var project = estate.rig().file(Estate.MODULE).toString();
    estate.rig().chandler("module", "update", project).ok();
    estate.rig().chandler("module", "deploy", project).ok();
    var stored = Json.read(Secrets.content(before.store()).get("entries"));
    var now =
        eventually()
            .until(
                () -> Json.read(Secrets.content(estate.store().require()).get("entries")),
                it -> it.size() > stored.size());
    assertThat(now.properties()).containsAll(stored.properties());
  }
}
