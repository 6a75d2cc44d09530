package dev.chandler.e2e.recipe;

import static dev.chandler.e2e.rig.Rig.io;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import dev.chandler.bench.provision.StockTofu;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.manifests.document.SourceFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A configuration that stock OpenTofu applies in the sandbox, and that a team then imports. */
record OldConfiguration(Team team, Path folder) {
  private static final String PROVIDER =
      """
      provider "aws" {
        region            = "us-east-1"
        s3_use_path_style = true
        default_tags { tags = { tool = "tofu" } }
      }
      """;

  /** Writes a file, in which NS stands for the team's namespace. */
  Path write(String file, String text) {
    var path = folder.resolve(file);
    io(() -> Files.createDirectories(path.getParent()));
    return io(() -> Files.writeString(path, text.replace("NS", team.namespace())));
  }

  void apply(String root) throws Exception {
    write("main.tf", PROVIDER + root);
    new StockTofu(folder, Rig.TOOLS, team.rig().sandbox.operatorEnvironment()).init();
    tofu("apply", "-auto-approve", "-no-color", "-parallelism=32");
  }

  String tofu(String... arguments) {
    var tofu = Rig.TOOLS.resolve("bin/tofu").toString();
    return team.rig().run("", Lists.asList(tofu, "-chdir=" + folder, arguments)).ok();
  }

  /** Imports a state, and applies its Secrets. Returns the manifests by name. */
  Map<String, ObjectNode> imported(Path state, String... flags) {
    var out = io(() -> Files.createTempDirectory(folder, "out"));
    var command =
        Lists.newArrayList(
            "import", "terraform", state.toString(), "-n", team.namespace(), "--out=" + out);
    command.addAll(List.of(flags));
    team.rig().chandler(command.toArray(String[]::new)).ok();
    if (Files.exists(out.resolve("secrets.yaml"))) {
      team.rig().kubectl("apply", "-f", out.resolve("secrets.yaml").toString()).ok();
    }
    var manifests = new LinkedHashMap<String, ObjectNode>();
    new SourceFile("manifests.yaml", io(() -> Files.readString(out.resolve("manifests.yaml"))))
        .documents(new ArrayList<>())
        .forEach(
            it -> manifests.put(it.tree().at("/metadata/name").asText(), (ObjectNode) it.tree()));
    return manifests;
  }

  /** The lines of a plan that show a value which is to change, but those of Chandler's tags. */
  static List<String> changesIn(String plan) {
    assertThat(plan).contains("tags.chandler.dev/owner");
    return plan.lines()
        .filter(it -> it.contains(" -> ") && !it.contains("tags.chandler.dev/"))
        .map(String::strip)
        .toList();
  }
}
