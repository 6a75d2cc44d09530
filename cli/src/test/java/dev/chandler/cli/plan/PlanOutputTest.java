package dev.chandler.cli.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.cli.Main;
import dev.chandler.cli.comment.Forge;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanOutputTest {
  @Test
  void invalidManifestsFailTheJobAndAreShownInTheComment(@TempDir Path folder) throws IOException {
    var file =
        Files.writeString(
            folder.resolve("a.yaml"),
            "{apiVersion: chandler.dev/v1, kind: Bucket, metadata: {name: a}, spec: {colour: red}}");
    var chandler = Main.commandLine().setErr(new PrintWriter(new StringWriter()));
    try (var forge = new Forge(Forge.Service.GITHUB)) {
      PlanCommand command = chandler.getSubcommands().get("plan").getCommand();
      command.output.environment = forge.job("c1", Forge.TOKEN, folder);

      assertThat(
              chandler.execute(
                  "plan", "-f", file.toString(), "--comment=prod", "--kubeconfig=/nowhere"))
          .isOne();

      assertThat(forge.notes.getFirst().body()).contains("The plan failed", "spec.colour");
    }
  }
}
