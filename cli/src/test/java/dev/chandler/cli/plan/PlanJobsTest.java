package dev.chandler.cli.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

/**
 * Runs the scripts of the CI jobs in a real repository, with a CLI that prints what it is given.
 */
@ParameterizedClass
@ValueSource(strings = {".github/workflows/plan.yml", "templates/plan.yml"})
class PlanJobsTest {
  private static final String SET_UP =
      """
      mkdir -p cli/bin repo && cd repo
      cat >../cli/bin/chandler <<'CLI'
      #!/bin/bash
      for it; do case $it in --base=*) echo "base has $(ls "${it#*=}")";; *) echo "$it";; esac; done
      CLI
      chmod +x ../cli/bin/chandler && tar -czf ../cli.tar.gz -C .. cli
      commit() { git add -A && git -c user.name=a -c user.email=a@example.com commit -qm "$1"; }
      git init -q && mkdir 'my app' overlay gone
      touch 'my app/old.yaml' overlay/kustomization.yaml gone/last.yaml && commit base
      rm -r gone 'my app/old.yaml' && mkdir new && touch 'my app/a.yaml' new/a.yaml && commit change
      """;

  private final Map<String, String> variables = new HashMap<>();
  private final String script;
  @TempDir Path folder;

  PlanJobsTest(String file) throws IOException {
    var text = Files.readString(Path.of(System.getProperty("chandler.checkout"), file));
    var last = Iterables.getLast(new Load(LoadSettings.builder().build()).loadAllFromString(text));
    var job = Json.convert(last, JsonNode.class);
    var isGitHub = job.has("jobs");
    script =
        (isGitHub ? job.at("/jobs/plan/steps/2/run") : job.findPath("script").path(0)).asText();
    variables.put("PLAN_RECURSIVE", isGitHub ? "true" : "--recursive=true");
  }

  @BeforeEach
  void commit() throws IOException {
    assertThat(bash(SET_UP)).isEmpty();
    variables.putAll(
        Map.of(
            "CLI_URL",
            folder.resolve("cli.tar.gz").toUri().toString(),
            "CLI_SHA256",
            bash("sha256sum cli.tar.gz").substring(0, 64),
            "CI_MERGE_REQUEST_DIFF_BASE_SHA",
            bash("git -C repo rev-parse HEAD^").strip(),
            "PLAN_NAME",
            "prod",
            "PLAN_NAMESPACE",
            "",
            "PLAN_KUBECONFIG",
            "a secret"));
  }

  private String bash(String commands) throws IOException {
    var builder = new ProcessBuilder("bash", "-eo", "pipefail", "-c", commands);
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder.environment().putAll(variables);
    var process = builder.directory(folder.toFile()).redirectErrorStream(true).start();
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  private String job(String path) throws IOException {
    variables.put("PLAN_PATH", path);
    return bash("cd repo\n" + script).strip().replace('\n', '|');
  }

  @Test
  void plansAFolderAgainstWhatItWas() throws IOException {
    assertThat(job("my app"))
        .isEqualTo("plan|--filename=my app|base has old.yaml|--recursive|--comment=prod");
    assertThat(job("overlay")).startsWith("plan|--kustomize=overlay|base has kustomization.yaml|");
    assertThat(job("new")).startsWith("plan|--filename=new|--recursive|");
    assertThat(job("gone")).startsWith("plan|--filename=gone|base has last.yaml|");
    assertThat(folder.resolve("repo/gone")).isEmptyDirectory();
  }

  @Test
  void fluxsObjectIsNoKustomizationWhateverItsFileIsCalled() throws IOException {
    var flux = "apiVersion: kustomize.toolkit.fluxcd.io/v1\n";
    Files.writeString(folder.resolve("repo/new/kustomization.yaml"), "---\n" + flux);
    Files.writeString(
        folder.resolve("repo/overlay/kustomization.yaml"), "patches:\n- patch: |\n    " + flux);

    assertThat(job("new")).startsWith("plan|--filename=new|");
    assertThat(job("overlay")).startsWith("plan|--kustomize=overlay|");
  }

  @Test
  void aMistypedFolderIsNotTakenForAnEmptyOne() throws IOException {
    assertThat(job("$(typo)")).startsWith("plan|--filename=$(typo)|--recursive|");
    assertThat(folder.resolve("repo/$(typo)")).doesNotExist();
  }

  @Test
  void runsNoArchiveButTheOneThatWasNamed() throws IOException {
    variables.put("CLI_SHA256", "0".repeat(64));

    assertThat(job("new")).contains("FAILED").doesNotContain("--comment");
  }
}
