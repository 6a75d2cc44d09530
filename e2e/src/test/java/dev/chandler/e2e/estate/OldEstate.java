package dev.chandler.e2e.estate;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A team's configuration and state, in the hands of stock OpenTofu. */
public final class OldEstate {
  private static final Pattern REMOVED = Pattern.compile("from = (\\S+)");

  private record Block(String body, List<String> after) {}

  private final Team team;
  private final Path folder;
  private final Map<String, Block> blocks = new LinkedHashMap<>();

  public OldEstate(Team team, Path folder) throws IOException {
    this.team = team;
    this.folder = Files.createDirectories(folder);
  }

  /**
   * Declares a resource, or a module's call. The body has no references, so that any block can be
   * deleted without an edit of the others.
   */
  public void declare(String address, String body, String... after) {
    blocks.put(address, new Block(body, List.of(after)));
  }

  public void write(String file, String text) throws IOException {
    Files.createDirectories(folder.resolve(file).getParent());
    Files.writeString(folder.resolve(file), text);
  }

  public Path state() {
    return folder.resolve("terraform.tfstate");
  }

  public void apply() throws IOException {
    writeConfiguration();
    tofu("init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins")).ok();
    tofu("apply", "-auto-approve", "-no-color", "-parallelism=30").ok();
  }

  /** Does what an import has printed into a folder. Returns the plan that releases the blocks. */
  public String release(Path printed) throws IOException {
    if (Files.exists(printed.resolve("state-rm.sh"))) {
      var script =
          "cd "
              + folder
              + " && TF="
              + Rig.TOOLS.resolve("bin/tofu")
              + " sh "
              + printed.resolve("state-rm.sh");
      team.rig().run("", List.of("sh", "-c", script)).ok();
    }
    var removed = Files.readString(printed.resolve("removed.tf"));
    REMOVED.matcher(removed).results().forEach(it -> blocks.remove(it.group(1)));
    write("removed.tf", removed);
    writeConfiguration();
    return tofu("apply", "-auto-approve", "-no-color").ok();
  }

  public void assertPlansNothing() {
    tofu("plan", "-detailed-exitcode", "-no-color").ok();
  }

  private void writeConfiguration() throws IOException {
    var endpoints =
        Stream.of(
                "dynamodb ec2 ecr eks elasticache iam kafka kinesis kms logs rds s3 s3control secretsmanager sns sqs sts"
                    .split(" "))
            .map(it -> it + " = \"" + team.rig().gateway().address() + "\"")
            .collect(joining("\n"));
    var text =
        new StringBuilder(
            """
            terraform {
              required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
            }
            provider "aws" {
              region            = "us-east-1"
              s3_use_path_style = true
              default_tags { tags = { managed-by = "terraform" } }
              endpoints {
            %s
              }
            }
            """
                .formatted(endpoints));
    blocks.forEach(
        (address, block) ->
            text.append(
                "%s {\n%s\ndepends_on = %s\n}\n"
                    .formatted(
                        address.replaceFirst(
                            "(.*)[.](.*)",
                            address.startsWith("module.")
                                ? "module \"$2\""
                                : "resource \"$1\" \"$2\""),
                        block.body(),
                        block.after().stream().filter(blocks::containsKey).toList())));
    write("main.tf", text.toString());
  }

  public Outcome tofu(String... arguments) {
    return Outcome.of(
        Rig.io(team.rig().sandbox::operatorEnvironment),
        "",
        Lists.asList(Rig.TOOLS.resolve("bin/tofu").toString(), "-chdir=" + folder, arguments));
  }
}
