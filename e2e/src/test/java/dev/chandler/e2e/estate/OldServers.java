package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.common.io.Resources;
import dev.chandler.api.Annotations;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Status;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Estate;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Target;
import dev.chandler.importers.estate.Translation;
import dev.chandler.importers.estate.YamlText;
import dev.chandler.importers.kinds.Translators;
import dev.chandler.importers.terraform.StateReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Servers that stock OpenTofu has made, and the objects that an import gives for them. */
record OldServers(Team team, List<Draft> objects) {
  private static final Set<String> KINDS = Set.of("Database", "Cache", "KafkaCluster", "KafkaUser");

  private static final String PREAMBLE =
      """
      terraform {
        required_providers { aws = { source = "registry.terraform.io/hashicorp/aws" } }
      }
      provider "aws" { region = "us-east-1" }
      locals {
        prefix   = "%s"
        password = "%s"
        vpc      = "%s"
        subnets  = %s
        groups   = %s
      }
      """;

  /** Applies one of the configurations in {@code servers/}, and imports its state. */
  static OldServers make(Team team, Path folder, String configuration) throws IOException {
    var network = team.rig().network();
    Files.writeString(
        folder.resolve("main.tf"),
        PREAMBLE.formatted(
                team.prefix(),
                Specimen.OLD_PASSWORD,
                network.vpcId(),
                Json.write(network.subnetIds()),
                Json.write(network.clientSecurityGroupIds()))
            + Resources.toString(Resources.getResource("servers/" + configuration), UTF_8));
    tofu(team, folder, "init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins"));
    tofu(team, folder, "apply", "-auto-approve", "-no-color");
    return importing(team, List.of(folder));
  }

  private static void tofu(Team team, Path folder, String... arguments) {
    Outcome.of(
            Rig.io(team.rig().sandbox::operatorEnvironment),
            "",
            Lists.asList(Rig.TOOLS.resolve("bin/tofu").toString(), "-chdir=" + folder, arguments))
        .ok();
  }

  /** The servers in these folders' states, and the keys that they name. */
  static OldServers importing(Team team, List<Path> folders) throws IOException {
    var instances = new ArrayList<Instance>();
    for (var folder : folders) {
      instances.addAll(StateReader.read(folder.resolve("terraform.tfstate")).instances());
    }
    var all =
        Translation.of(new Estate(instances), Target.of(team.namespace()), Translators.ALL)
            .objects();
    var keys = all.stream().map(it -> it.spec().path("kmsKey").asText()).toList();
    return new OldServers(
        team,
        all.stream()
            .filter(it -> KINDS.contains(it.kind()) || keys.contains("resource/" + it.name()))
            .toList());
  }

  /** The object whose name has this ending. */
  Draft object(String ending) {
    return objects.stream().filter(it -> it.name().endsWith(ending)).findFirst().orElseThrow();
  }

  /** Plans, applies and approves the objects, and checks that only Chandler's tags are written. */
  void moveIn() {
    var before = team.rig().writes(team.prefix()).size();
    objects.stream()
        .filter(it -> !it.secret().isEmpty())
        .forEach(it -> team.createSecret(it.secretName(), it.secret()));
    assertOnlyTagsArePlanned();
    objects.forEach(this::apply);
    eventually().until(() -> objects.stream().filter(it -> !approve(it)).toList(), List::isEmpty);
    objects.forEach(it -> team.assertNoDrift(it.kind(), it.name()));
    assertThat(team.rig().writes(team.prefix()).stream().skip(before))
        .isNotEmpty()
        .allMatch(it -> it.matches("AddTagsToResource|TagResource"));
  }

  private void assertOnlyTagsArePlanned() {
    var manifests =
        objects.stream()
            .map(it -> "---\n" + YamlText.of(it.manifest()) + "\n")
            .collect(Collectors.joining());
    var plan = Json.read(team.chandler(manifests, "plan", "-f", "-", "-o", "json").ok());
    var actions =
        plan.path("objects")
            .valueStream()
            .filter(it -> KINDS.contains(it.path("kind").asText()))
            .flatMap(it -> it.path("actions").valueStream())
            .map(it -> Json.convert(it, PlanRequest.PlannedAction.class))
            .filter(it -> !it.resource().endsWith("stay for as long as it is needed"))
            .toList();
    assertThat(actions).as(manifests).isNotEmpty().allMatch(it -> it.verb().equals("adopt"));
    assertThat(actions.stream().flatMap(it -> it.fields().stream()))
        .as(manifests)
        .allMatch(it -> it.field().startsWith("tags.chandler.dev/"));
  }

  /** Approves an object's plan if it is held, and returns whether the object is Ready. */
  private boolean approve(Draft object) {
    var status = team.status(object.kind(), object.name());
    if (status.hasReason(Reason.AwaitingApproval.name())) {
      team.annotate(object.kind(), object.name(), Annotations.APPROVE, status.plan().id());
    } else {
      assertThat(status.is(Status.STALLED)).as("%s: %s", object, status).isFalse();
    }
    return status.is(Status.READY);
  }

  void apply(Draft object) {
    team.apply(YamlText.of(object.manifest()));
  }

  /** Applies an object's edited spec, and waits until it is Ready. */
  void edit(Draft object, String field, Object value) {
    object.set(field, value);
    apply(object);
    team.awaitReady(object.kind(), object.name());
  }
}
