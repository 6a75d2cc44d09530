package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.operator.wiring.PodBindingRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A chart with literal hosts, a hook and a CronJob, installed by Helm as the guide says. */
class OthersChartTest {
  private static final String CHART =
      Rig.CHECKOUT.resolve("e2e/src/test/resources/notes").toString();
  private static final Map<String, String> USES = Map.of(PodBindingRequest.USES, "db=bucket/a");
  private static final Map<String, String> OVERRIDING =
      Map.of(PodBindingRequest.USES, "db=bucket/a", PodBindingRequest.OVERRIDE, "DB_HOST=db.host");
  private static final String HIDDEN =
      "container web gets DB_HOST from ConfigMap notes-env in its envFrom, not from Bucket a";

  @Test
  void aPlaceholderIsReportedUntilTheAnnotationsReplaceIt(Team team) {
    var install =
        CompletableFuture.supplyAsync(
            () -> helm(team, USES, OVERRIDING, "install", "--wait"), Thread::startVirtualThread);
    var pods = team.rig().kube().pods().inNamespace(team.namespace());
    var hook = eventually().until(() -> pods.list().getItems(), it -> !it.isEmpty()).getFirst();
    assertThat(hook.getSpec().getSchedulingGates()).isNotEmpty();
    team.declare("Bucket", "a", "{}");
    install.join().ok();
    var host = team.secret("a-bucket").get("host");

    assertThat(team.chandler("", "status").ok()).containsOnlyOnce("warning: ").contains(HIDDEN);
    var web = echo(team, "deployment/notes", "$DB_HOST");
    assertThat(web.ok()).isEqualTo("placeholder\n");
    assertThat(web.err()).contains(HIDDEN);
    var migrate = echo(team, "pod/" + hook.getMetadata().getName(), "$DB_ADDRESS");
    assertThat(migrate.ok() + migrate.err()).isEqualTo("tcp://" + host + "\n");
    var purge = echo(team, "cronjob/notes-purge", "$DB_HOST");
    assertThat(purge.ok() + purge.err()).isEqualTo(host + "\n");
  }

  @Test
  @Thorough
  void validateAndAViewerAreToldWhatTheyCanKnow(Team team, @TempDir Path folder) throws Exception {
    var rendered = helm(team, USES, Map.of(), "template", "--no-hooks").ok();
    assertThat(team.chandler(rendered, "validate", "-f", "-").err()).contains(HIDDEN);
    assertThat(
            team.chandler(helm(team, OVERRIDING, Map.of(), "template").ok(), "validate", "-f", "-")
                .err())
        .contains("job/notes-migrate: has no", "cronjob/notes-purge: has no")
        .doesNotContain(HIDDEN);

    team.provision("Bucket", "a", "{}");
    assertThat(team.chandler(rendered, "apply", "-f", "-").ok()).contains(HIDDEN);
    var rig = team.rig();
    var namespace = "--namespace=" + team.namespace();
    var subject = "--serviceaccount=" + team.namespace() + ":default";
    rig.kubectl(namespace, "create", "rolebinding", "view", "--clusterrole=view", subject).ok();
    var token = rig.kubectl(namespace, "create", "token", "default").ok().strip();
    var config = Json.read(rig.kubectl("config", "view", "--raw", "-o", "json").ok());
    config.withObject("/users/0/user").removeAll().put("token", token);
    var file = Files.writeString(folder.resolve("kubeconfig"), config.toString());
    assertThat(team.chandler("", "status", "--kubeconfig=" + file).ok())
        .contains("by setting DB_HOST, since you may not read Secret a-bucket-env");
  }

  private static Outcome echo(Team team, String workload, String text) {
    return team.chandler("", "run", workload, "--", "sh", "-c", "echo " + text);
  }

  private static Outcome helm(
      Team team, Map<String, String> onPods, Map<String, String> onJobs, String... command) {
    var values = Json.write(Map.of("podAnnotations", onPods, "jobAnnotations", onJobs));
    return team.rig()
        .run(
            values,
            Stream.of(
                    List.of(Rig.TOOLS.resolve("bin/helm").toString(), "-n", team.namespace()),
                    List.of(command),
                    List.of("notes", CHART, "--values=-"))
                .flatMap(List::stream)
                .toList());
  }
}
