package dev.chandler.e2e.module;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.runtime.json.Trees;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** {@code examples/pod-security}, against the Kubernetes authors' own test data. */
@Thorough
class PodSecurityTest {
  private static final Path DATA = Rig.CHECKOUT.resolve("../shared/data/pod-security").normalize();
  private static final String EXAMPLE = "examples/pod-security";

  @Test
  void agreesWithEveryFileOfflineAndThroughTheApiServer() throws Exception {
    assumeTrue(Files.exists(DATA), "there is no ../shared");
    try (var rig = new Rig().up()) {
      var offline = new TreeMap<Path, String>();
      var tried = rig.chandler("module", "try", EXAMPLE, "-R", "-f", DATA.toString(), "-o", "json");
      tried.failed(1);
      Json.read(tried.out())
          .forEach(
              it -> offline.put(Path.of(it.path("file").asText()), it.path("message").asText()));
      assertAgrees(offline);

      rig.chandler("module", "deploy", EXAMPLE).ok();
      var team = new Team(rig, "pods");
      var live = new TreeMap<Path, String>();
      for (var file : offline.keySet()) {
        live.put(file, denial(team, Trees.bind(Trees.ofYaml(Files.readString(file)), Pod.class)));
      }
      assertAgrees(live);
    }
  }

  /** A file that fails is named for the check that it fails. */
  private static void assertAgrees(Map<Path, String> denials) {
    assertThat(denials).hasSize(96);
    assertSoftly(
        softly ->
            denials.forEach(
                (file, denial) -> {
                  var check = file.getFileName().toString().replaceAll("\\d+\\.yaml", ": ");
                  var that = softly.assertThat(denial.toLowerCase(Locale.ROOT)).as("%s", file);
                  if (file.getParent().endsWith("pass")) {
                    that.isEmpty();
                  } else {
                    that.contains(check).doesNotContain("is invalid");
                  }
                }));
  }

  private static String denial(Team team, Pod pod) {
    // The files' names are not all valid ones.
    pod.getMetadata().setName("p");
    try {
      team.rig().kube().pods().inNamespace(team.namespace()).resource(pod).dryRun().create();
      return "";
    } catch (KubernetesClientException e) {
      return e.getStatus().getMessage();
    }
  }
}
