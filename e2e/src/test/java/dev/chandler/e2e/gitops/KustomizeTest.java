package dev.chandler.e2e.gitops;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KustomizeTest {
  private static final Path EXAMPLE = Rig.CHECKOUT.resolve("examples/kustomize");

  @Test
  void aPrefixedOverlayBecomesReadyAndIsPlannedAgainstAnother(Team team, @TempDir Path folder)
      throws IOException {
    // Kustomize gives the Preset a namespace, although it can have none.
    Files.writeString(
        folder.resolve("preset.yaml"),
        Team.manifest("Preset", "bucket." + team.namespace(), "{defaults: {versioning: false}}"));
    Files.writeString(
        folder.resolve("kustomization.yaml"),
        "{resources: [preset.yaml, '%s'], namespace: %s}"
            .formatted(folder.relativize(EXAMPLE.resolve("blue")), team.namespace()));

    assertThat(team.chandler("", "apply", "-k", folder.toString()).ok())
        .contains("bucket/blue-uploads created", "deployment/blue-web created");
    assertThat(team.status("Identity", "blue-web").uses())
        .contains("Bucket " + team.namespace() + "/blue-uploads");

    var unprefixed = EXAMPLE.resolve("base").toString();
    assertThat(team.chandler("", "plan", "-k", unprefixed, "--base", EXAMPLE + "/blue").ok())
        .contains(
            "create aws_s3_bucket.this",
            team.status("Bucket", "blue-uploads").name() + " is retained");
  }
}
