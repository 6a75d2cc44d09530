package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryRequest;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Fixtures;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.runtime.json.Trees;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Who the real API server says asked, and who may read a history. */
@ResourceLock(Fixtures.DISRUPTIVE)
class HistoryTest {
  private static final String REFUSED = "would name the wrong user";

  private static Outcome kubectl(Team team, String user, String input, String... arguments) {
    var rig = team.rig();
    var start =
        Stream.of(
            Rig.TOOLS.resolve("bin/kubectl").toString(),
            "--cache-dir=" + rig.file("kubectl"),
            "--namespace=" + team.namespace(),
            "--as=" + user);
    return rig.run(input, Stream.concat(start, Stream.of(arguments)).toList());
  }

  private static Outcome apply(Team team, String user, String manifest) {
    return kubectl(team, user, manifest, "apply", "--server-side", "--force-conflicts", "-f", "-");
  }

  private static Outcome annotate(Team team, String user, String key, String value) {
    return kubectl(team, user, "", "annotate", "--overwrite", "bucket/a", key + "=" + value);
  }

  private static void admit(Team team, String... users) {
    for (var user : users) {
      team.apply(
          "{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: %1$s}, roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: admin}, subjects: [{kind: User, name: %1$s}]}"
              .formatted(user));
    }
    var last = users[users.length - 1];
    eventually()
        .until(
            () ->
                kubectl(team, last, "", "auth", "can-i", "create", "historyrequests").exitCode()
                    == 0);
  }

  /** The flag with which the CLI acts as a user, who gets a token for the purpose. */
  private static String asTenant(Team team) {
    var rig = team.rig();
    var in = "--namespace=" + team.namespace();
    rig.kubectl(
            in,
            "create",
            "rolebinding",
            "reader",
            "--clusterrole=edit",
            "--serviceaccount=" + team.namespace() + ":default")
        .ok();
    var token = rig.kubectl(in, "create", "token", "default").ok().strip();
    var config = Trees.ofYaml(Rig.io(() -> Files.readString(rig.sandbox.kubeconfig())));
    ((ObjectNode) config.at("/users/0")).putObject("user").put("token", token);
    var file = rig.file(team.namespace() + ".kubeconfig");
    Rig.io(() -> Files.writeString(file, config.toString()));
    return "--kubeconfig=" + file;
  }

  private static List<String> lines(Team team, String... arguments) {
    var json =
        team.chandler(
            "",
            "history",
            Stream.concat(Stream.of("-o=json"), Stream.of(arguments)).toArray(String[]::new));
    return Json.read(json.ok(), HistoryRequest.Answer.class).entries().stream()
        .map(
            it ->
                "%s %s %s%s"
                    .formatted(
                        it.event(),
                        it.result(),
                        it.askedBy(),
                        it.approvals().stream().map(HistoryEntry.Approval::by).toList()))
        .toList();
  }

  private static JsonNode stored(Team team, String name) {
    return Json.read(kubectl(team, "ann", "", "get", "bucket/" + name, "-o=json").ok());
  }

  @Test
  void eachChangeNamesItsUserAndOnlyItsOwnNamespaceReadsIt(Team team, Team other) {
    admit(team, "ann", "bob");
    var first = Team.manifest("Bucket", "a", "{deletionPolicy: Delete, tags: {}}");
    apply(team, "ann", first).ok();
    team.awaitReady("Bucket", "a");
    var settled = stored(team, "a").path("metadata");

    apply(team, "bob", first).ok();
    annotate(
            team,
            "bob",
            Annotations.ASKED_BY,
            settled.path("uid").asText() + " generation 1 by cat")
        .ok();
    assertThat(stored(team, "a").at("/metadata/annotations"))
        .isEqualTo(settled.path("annotations"));
    assertThat(settled.path("annotations").path(Annotations.ASKED_BY).asText()).endsWith(" by ann");

    apply(team, "bob", Team.manifest("Bucket", "a", "{deletionPolicy: Delete, versioning: false}"))
        .ok();
    team.await("Bucket", "a", Reason.AwaitingApproval);
    annotate(team, "ann", Annotations.APPROVE, team.status("Bucket", "a").plan().id()).ok();
    team.awaitReady("Bucket", "a");
    kubectl(team, "bob", "", "delete", "bucket/a", "--dry-run=server").ok();
    kubectl(team, "ann", "", "delete", "bucket/a").ok();

    var tenant = asTenant(team);
    assertThat(lines(team, "bucket/a", tenant))
        .containsExactly(
            "Create Applied [ann][]", "Edit Applied [bob][ann]", "Delete Applied [ann][]");
    assertThat(team.chandler("", "history", "bucket/a").ok())
        .contains("Edit: applied", "asked by bob", "approved by ann")
        .contains("spec.versioning: unset -> false", "delete aws_s3_bucket");
    assertThat(team.rig().read("operator.log").lines())
        .anyMatch(
            it -> it.matches(".* audit - .*Bucket " + team.namespace() + "/a.*\"by\":\"ann\".*"));
    assertThat(other.chandler("", "history", "bucket/a", tenant).failed(1)).contains("forbidden");
    assertThat(team.chandler("", "history", "account/default", tenant).failed(1))
        .contains("only an administrator");
    other.apply(
        Team.manifest(
            "HistoryRequest",
            "theirs",
            "{kind: Bucket, name: a, inNamespace: " + team.namespace() + "}"));
    var request =
        other
            .rig()
            .kube()
            .resources(HistoryRequest.class)
            .inNamespace(other.namespace())
            .withName("theirs");
    var answer = eventually().until(() -> request.require().getStatus(), it -> it != null);
    assertThat(answer.entries()).isEmpty();
    assertThat(answer.error()).contains(Api.NAMESPACE);
  }

  @Test
  void whoeverRemovesTheFinalizerAndThenDeletesIsNamed(Team team) {
    admit(team, "ann", "bob");
    var manifest = Team.manifest("Bucket", "a", "{suspend: true}");
    apply(team, "ann", manifest).ok();
    team.await("Bucket", "a", Reason.Suspended);

    var noFinalizer = "{\"metadata\": {\"finalizers\": null}}";
    kubectl(team, "bob", "", "patch", "bucket/a", "--type=merge", "-p", noFinalizer).ok();
    kubectl(team, "bob", "", "delete", "bucket/a").ok();
    apply(team, "ann", manifest).ok();
    team.await("Bucket", "a", Reason.Suspended);

    // The operator may have put its finalizer back in time, so the result is open.
    assertThat(lines(team, "bucket/a")).hasSize(3).element(1).asString().matches("Delete .*bob.*");
  }

  @Test
  void whileTheOperatorIsDownWritesGoOnAndNobodyCanBeBlamed(Team team) {
    admit(team, "ann", "bob");
    apply(team, "ann", Team.manifest("Bucket", "a", "{suspend: true}")).ok();
    apply(team, "ann", Team.manifest("Bucket", "gone", "{suspend: true}")).ok();
    team.await("Bucket", "a", Reason.Suspended);
    team.await("Bucket", "gone", Reason.Suspended);
    var copy = (ObjectNode) stored(team, "a");
    var uid = copy.at("/metadata/uid").asText();
    Rig.kill(team.rig().process("operator"));

    copy.withObject("/metadata").put("name", "copy").remove("resourceVersion");
    kubectl(team, "bob", copy.toString(), "create", "-f", "-").ok();
    kubectl(team, "bob", "", "delete", "bucket/gone", "--wait=false").ok();
    for (var claim : List.of(" generation 1 by bob", " generation 2 by ann")) {
      assertThat(annotate(team, "bob", Annotations.ASKED_BY, uid + claim).failed(1))
          .contains(REFUSED);
    }
    var blaming =
        Map.of(
            "metadata",
            Map.of(
                "annotations",
                Map.of(Annotations.APPROVE, "1", Annotations.ASKED_BY, uid + " approve 1 by ann")));
    assertThat(
            kubectl(team, "bob", "", "patch", "bucket/a", "--type=merge", "-p", Json.write(blaming))
                .failed(1))
        .contains(REFUSED);
    var forged = copy.deepCopy();
    forged
        .withObject("/metadata")
        .put("name", "forged")
        .withObjectProperty("annotations")
        .put(
            Annotations.ASKED_BY,
            "%s/forged@%d generation 1 by ann"
                .formatted(team.namespace(), System.currentTimeMillis() / 1000));
    assertThat(kubectl(team, "bob", forged.toString(), "create", "-f", "-").failed(1))
        .contains(REFUSED);
    apply(team, "bob", Team.manifest("Bucket", "a", "{suspend: true, tags: {a: b}}")).ok();

    team.rig().upAsBefore();
    team.await("Bucket", "a", Reason.Suspended);
    team.await("Bucket", "copy", Reason.Suspended);
    eventually().until(() -> team.object("Bucket", "gone").get() == null);
    assertThat(lines(team, "bucket/a"))
        .containsExactly("Create Unfinished [ann][]", "Edit Pending [(unknown)][]");
    assertThat(lines(team, "bucket/copy")).containsExactly("Create Pending [(unknown)][]");
    assertThat(lines(team, "bucket/gone")).last().isEqualTo("Delete Applied [(unknown)][]");
  }

  @Test
  @Thorough
  void aPolicyIsShownByStatementAndAnUnrelatedEditOfTheAccountIsNotNamed(Team team) {
    var account = "account: " + team.namespace();
    var identity = "{%s, access: [{bucket: a, level: %s}]}";
    team.declareAccount("");
    team.provision("Bucket", "a", "{" + account + "}");
    team.provision("Identity", "app", identity.formatted(account, "Read"));
    team.provision("Identity", "app", identity.formatted(account, "ReadWrite"));
    team.assertHeld("Bucket", "a", "{" + account + ", versioning: false}");
    team.declareAccount("namePrefix: other");
    team.awaitReady("Account", team.namespace());
    team.approve("Bucket", "a");

    assertThat(team.chandler("", "history", "identity/app").ok())
        .contains("      policy:\n", "(widens access)")
        .containsPattern("\n      \\+ .*s3:PutObject")
        .doesNotContain("Statement", "(sensitive)");
    assertThat(team.chandler("", "history", "bucket/a").ok())
        .contains("Edit: applied")
        .doesNotContain("Account");
  }

  @Test
  @Thorough
  void anAdministratorReadsWhatADeletedNamespaceAndAPresetHaveLeft(Team team) {
    var preset = "bucket." + team.namespace();
    team.declare("Preset", preset, "{defaults: {tags: {a: x}}}");
    team.provision("Bucket", "a", "{preset: " + team.namespace() + "}");
    var name = team.status("Bucket", "a").name();
    team.declare("Preset", preset, "{defaults: {tags: {a: z}}}");
    team.awaitReady("Preset", preset);
    team.rig().kubectl("delete", "namespace", team.namespace()).ok();
    var admin =
        Json.read(team.rig().kubectl("auth", "whoami", "-o=json").ok())
            .at("/status/userInfo/username")
            .asText();
    var plan =
        team.chandler("", "purge", "bucket/a").err().replaceAll("(?s).*--approve (\\S+).*", "$1");
    team.chandler("", "purge", "bucket/a", "--approve=" + plan).ok();

    var text = team.chandler("", "history", "bucket/a").ok();
    assertThat(text)
        .contains("after Preset " + preset + " was changed by " + admin, "Delete: retained")
        .contains("Purge: applied", "approved by " + admin, name + " has been destroyed")
        .doesNotContain(HistoryEntry.UNKNOWN);
    assertThat(lines(team, "preset/" + preset)).hasSize(2).allMatch(it -> it.contains(admin));

    var successor = new Team(team.rig(), team.namespace());
    assertThat(successor.chandler("", "history", "bucket/a").failed(1)).contains("no history");
    assertThat(lines(successor, "bucket/a", "--earlier")).hasSize(4);
  }
}
