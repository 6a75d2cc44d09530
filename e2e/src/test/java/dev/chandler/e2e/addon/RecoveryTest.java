package dev.chandler.e2e.addon;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Status;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * What takes a sandbox of its own: kills of the add-on operator, and the coming and going of
 * monitoring.
 */
@Execution(ExecutionMode.SAME_THREAD)
class RecoveryTest {
  private static Rig rig;
  private static Repository charts;

  @BeforeAll
  static void start() {
    charts = new Repository("").publishWidget("1.0.0", Map.of()).publishWidget("2.0.0", Map.of());
    rig = new Rig().up();
    assertThat(new Trial(rig, "early", charts).cli("plan", "").failed(1))
        .contains("add-ons are not enabled");
    assertThat(rig.file("addon-operator.pid")).doesNotExist();
    rig.up("--addons");
  }

  @AfterAll
  static void stop() throws IOException {
    charts.close();
    rig.close();
  }

  @Test
  void anInterruptedInstallUpgradeAndRollbackRecoverUnaidedAndAnUnchangedReleaseIsLeftAlone() {
    var installing = new Trial(rig, "installing", charts);
    var upgrading = new Trial(rig, "upgrading", charts);
    var rolling = new Trial(rig, "rolling", charts);
    var settled = new Trial(rig, "settled", charts);
    var foreign = new Trial(rig, "foreign", charts);

    Stream.of(upgrading, settled).forEach(it -> it.declare(""));
    rolling.install("values: {hook: {phases: pre-rollback, needs: gate}}");
    Stream.of(upgrading, settled).forEach(Trial::awaitReady);
    foreign.installByHand();
    foreign.declare("");
    installing.declare("values: {hook: {phases: pre-install, needs: gate}}");
    upgrading.declare("values: {needs: gate}, " + charts.widget("2.0.0"));
    rolling.declare("helm: {timeoutSeconds: 15}, values: {needs: gate}");
    eventually()
        .pollInterval(Duration.ofMillis(50))
        .until(() -> rolling.history().contains("pending-rollback"));
    installing.awaitWord("the hook hook-on-install");
    assertThat(List.of(installing.history().getLast(), upgrading.history().getLast()))
        .containsExactly("pending-install", "pending-upgrade");

    var children = rig.process("addon-operator").descendants().toList();
    assertThat(children).anyMatch(it -> it.info().command().orElse("").endsWith("helm"));
    Rig.kill(rig.process("addon-operator"));
    children.forEach(Rig::awaitEnd);
    Stream.of(installing, upgrading, rolling)
        .forEach(it -> it.there().createSecret("gate", Map.of()));
    var ledger = ledgerVersion("settled");
    rig.up();

    assertThat(installing.awaitReady().field("release").orElseThrow())
        .isEqualTo("widget 1.0.0, revision 2");
    assertThat(upgrading.awaitReady().field("release").orElseThrow())
        .isEqualTo("widget 2.0.0, revision 3");
    assertThat(rolling.awaitReady().field("release").orElseThrow())
        .isEqualTo("widget 1.0.0, revision 4");
    foreign.await(Reason.NameTaken);
    charts.failing = 503;
    settled.reconcile();
    charts.failing = 0;
    assertThat(settled.status().is(Status.READY)).isTrue();
    assertThat(List.of(settled.history(), foreign.history())).containsOnly(List.of("deployed"));
    assertThat(ledgerVersion("settled")).isEqualTo(ledger);
  }

  @Test
  void serviceMonitorsFollowMonitoringAndTheCheckOfAPresetCanFail(@TempDir Path folder)
      throws IOException {
    var addon = new Trial(rig, "watched", charts);
    var paths =
        "valuePaths: {serviceMonitor: [serviceMonitor.enabled], imageTags: {widget: [image.tag]}}";
    addon.install(paths);
    addon.team().apply(Trial.crd("monitoring.coreos.com", "ServiceMonitor", "a"));
    eventually().until(() -> addon.status().field("release").orElse("").endsWith("revision 2"));
    assertThat(addon.names("servicemonitors")).containsExactly("watched");
    rig.kubectl("delete", "crd", "servicemonitors.monitoring.coreos.com").ok();
    eventually().until(() -> addon.status().field("release").orElse("").endsWith("revision 3"));

    var preset =
        "{defaults: {"
            + paths
            + ", role: {}, values: {webhook: true}, networkPolicies: {metricsPorts: [%d], webhooks: [{podLabels: {app: %s}, port: 9443}]}}}";
    addon.team().provision("Preset", "addon.right", preset.formatted(8080, "right"));
    addon
        .team()
        .provision(
            "Preset",
            "addon.wrong",
            preset.formatted(80, "other").replace("image.tag", "image.version"));
    var chart = Repository.widgetIn(folder, "9.0.0", Map.of());

    assertThat(new PresetCheck(rig, charts, "right", chart).run())
        .hasSizeGreaterThan(6)
        .allMatch(it -> it.startsWith("ok"));
    assertThat(new PresetCheck(rig, charts, "wrong", chart).run())
        .filteredOn(it -> it.startsWith("FAIL"))
        .hasSize(5);
  }

  private static String ledgerVersion(String addon) {
    return rig
        .kube()
        .secrets()
        .inNamespace("chandler-system")
        .withLabel("chandler.dev/ledger", "Addon")
        .list()
        .getItems()
        .stream()
        .filter(
            it ->
                it.getMetadata().getAnnotations().get("chandler.dev/address").endsWith("/" + addon))
        .findFirst()
        .orElseThrow()
        .getMetadata()
        .getResourceVersion();
  }
}
