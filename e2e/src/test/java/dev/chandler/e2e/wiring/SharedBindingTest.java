package dev.chandler.e2e.wiring;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Pods that bind an object of another namespace. */
class SharedBindingTest {
  @Test
  void aCopyFollowsItsOwnerForAsLongAsThatIsShared(Team owner, Team team) {
    var selected =
        "{secret: {template: {token: private}}, sharedWith: {matchLabels: {reads: %s}}}"
            .formatted(owner.namespace());
    var uses = "jobs=queue/" + owner.namespace() + "/work";
    var files = owner.namespace() + ".work-queue-shared";
    owner.declare("Queue", "work", selected);
    team.create(team.podUsing("p", uses));
    team.create(team.podUsing("typo", uses + "s"));
    owner.awaitReady("Queue", "work");

    // An object that is not shared cannot be told from one that does not exist.
    var reason = awaitEvent(team, "p", "spec.sharedWith");
    assertThat(awaitEvent(team, "typo", "spec.sharedWith").replace("works", "work"))
        .isEqualTo(reason);
    assertThat(team.secretResource(files).get()).isNull();

    team.createSecret(files + "-env", Map.of("not", "ours"));
    label(team, "reads=" + owner.namespace());
    awaitEvent(team, "p", "Chandler did not make it");
    assertThat(team.secret(files + "-env")).containsOnlyKeys("not");
    team.secretResource(files + "-env").delete();
    team.awaitRunning("p");
    var values = team.secret(files);
    assertThat(values)
        .isEqualTo(Maps.filterKeys(owner.secret("work-queue"), it -> !it.equals("token")));

    team.secretResource(files).edit(it -> it.edit().addToStringData("url", "edited").build());
    eventually().until(() -> team.secret(files), values::equals);

    team.deploy("app", uses);
    team.awaitFollowed("app");
    owner.declare("Queue", "work", selected.replace("{secret", "{deadLetter: {}, secret"));
    eventually().until(() -> team.checksum("app") != null);
    assertThat(team.secret(files + "-env")).containsKey("DEAD_LETTER_URL");

    label(team, "reads-");
    awaitNoCopies(team, files);
    label(team, "reads=" + owner.namespace());
    team.secret(files);
    owner.declare("Queue", "work", "{deadLetter: {}}");
    awaitNoCopies(team, files);
  }

  @Test
  void theCliWorksForATeamThatMayReadOnlyItsOwnNamespace(Team owner, Team team) throws IOException {
    var topic = owner.namespace() + "/news";
    var files = owner.namespace() + ".news-topic-shared";
    owner.declare("Topic", "news", "{sharedWith: {}, deletionPolicy: Delete}");
    team.deploy("app", "topic/" + topic, 0);
    var kubeconfig = "--kubeconfig=" + kubeconfigOfEditor(team);
    var arn = team.secret(files + "-env").get("ARN");

    assertThat(
            team.chandler("", "run", kubeconfig, "deploy/app", "--", "printenv", "NEWS_ARN").ok())
        .isEqualToIgnoringWhitespace(arn);
    assertThat(team.chandler("", "status", kubeconfig, "-o", "mermaid").ok())
        .contains(
            "[\"" + owner.namespace() + "\"]", "[\"Topic news\"]:::unlisted", "-->|\"uses\"|");

    owner.delete("Topic", "news");
    awaitNoCopies(team, files);
  }

  /** Returns a kubeconfig that acts as a user who may edit only the team's namespace. */
  private static Path kubeconfigOfEditor(Team team) throws IOException {
    var rig = team.rig();
    var in = "--namespace=" + team.namespace();
    rig.kubectl(
            "create",
            "rolebinding",
            "dev",
            "--clusterrole=edit",
            "--serviceaccount=" + team.namespace() + ":default",
            in)
        .ok();
    var config =
        (ObjectNode)
            Json.read(rig.kubectl("config", "view", "--minify", "--flatten", "-o=json").ok());
    ((ObjectNode) config.at("/users/0"))
        .putObject("user")
        .put("token", rig.kubectl("create", "token", "default", in).ok().strip());
    return Files.writeString(rig.file(team.namespace() + ".kubeconfig"), config.toString());
  }

  private static void label(Team team, String change) {
    team.rig().kubectl("label", "namespace", team.namespace(), change).ok();
  }

  private static String awaitEvent(Team team, String pod, String text) {
    return eventually()
        .until(
            () -> team.events(pod).stream().filter(it -> it.contains(text)).findFirst(),
            Optional::isPresent)
        .orElseThrow();
  }

  private static void awaitNoCopies(Team team, String files) {
    eventually()
        .until(
            () ->
                team.secretResource(files).get() == null
                    && team.secretResource(files + "-env").get() == null);
  }
}
