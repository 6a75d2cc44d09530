package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.chandler.api.Annotations;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * What {@code chandler import terraform} has written into a folder, and the steps of
 * docs/guides/terraform.md that follow.
 */
public record Imported(Team team, Path folder) {
  private static final YAMLMapper YAML = new YAMLMapper();

  /** Imports into an Account that is named as the namespace is. */
  public static Imported from(Team team, Path folder, String... arguments) {
    var usual =
        Stream.of(
            "import",
            "terraform",
            "-n",
            team.namespace(),
            "--account",
            team.namespace(),
            "--out=" + folder);
    assertThat(
            team.rig()
                .chandler(Stream.concat(usual, Stream.of(arguments)).toArray(String[]::new))
                .ok())
        .isEmpty();
    return new Imported(team, folder);
  }

  public String read(String file) {
    return Rig.io(() -> Files.readString(folder.resolve(file)));
  }

  public List<JsonNode> manifests() {
    return Rig.io(
        () ->
            YAML.readerFor(JsonNode.class).<JsonNode>readValues(read("manifests.yaml")).readAll());
  }

  /** Declares an Account that allows only what the import has asked for. */
  public void declareAccount() throws IOException {
    var entries = YAML.readTree(read("account.txt")).toString();
    team.declareAccount(
        "clusters: [{name: %s, oidcIssuer: '%s'}], %s"
            .formatted(
                Sandbox.CLUSTER,
                team.rig().sandbox.oidcIssuer(),
                entries.substring(1, entries.length() - 1)));
    team.awaitReady("Account", team.namespace());
  }

  public void applySecrets() {
    if (Files.exists(folder.resolve("secrets.yaml"))) {
      team.rig()
          .kubectl("apply", "--validate=false", "-f", folder.resolve("secrets.yaml").toString())
          .ok();
    }
  }

  /** Checks that the first plan changes only tags and trust policies. */
  public void assertPlanOnlyAdopts() {
    var plan =
        team.chandler("", "plan", "-o", "json", "-f", folder.resolve("manifests.yaml").toString());
    var actions =
        Json.read(plan.ok()).findValues("actions").stream().flatMap(JsonNode::valueStream).toList();
    assertThat(actions)
        .as(plan.out())
        .anyMatch(it -> it.path("resource").asText().startsWith("aws_"));
    assertThat(actions)
        .filteredOn(it -> it.path("resource").asText().startsWith("aws_"))
        .allSatisfy(
            it -> {
              assertThat(it.path("verb").asText()).as("%s", it).matches("(?i)adopt|import");
              assertThat(it.findValuesAsText("field"))
                  .as("%s", it)
                  .allMatch(field -> field.matches("tags.*chandler.dev/.*|assume_role_policy"));
            });
  }

  /** Applies the manifests, and approves each adoption as it comes up, until all are Ready. */
  public void adopt() {
    manifests().forEach(it -> team.apply(it.toString()));
    var objects = manifests();
    eventually()
        .untilAsserted(
            () -> {
              var statuses = objects.stream().map(this::approveIfHeld).toList();
              assertThat(statuses)
                  .filteredOn(it -> !it.is(Status.READY))
                  .extracting(it -> it.name() + ": " + it.conditions().stream().findFirst())
                  .isEmpty();
            });
  }

  private Status approveIfHeld(JsonNode manifest) {
    var kind = manifest.path("kind").asText();
    var name = manifest.at("/metadata/name").asText();
    var status = team.status(kind, name);
    if (status.plan() != null && !status.is(Status.READY)) {
      team.annotate(kind, name, Annotations.APPROVE, status.plan().id());
    }
    return status;
  }
}
