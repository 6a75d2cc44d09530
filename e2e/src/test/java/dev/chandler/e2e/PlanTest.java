package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.PlanRequest;
import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlanTest {
  private static final String APP =
      Team.manifest("Bucket", "a", "{}")
          + Team.manifest("Identity", "app", "{access: [{bucket: a, level: Read}]}");

  @Test
  void showsTheDiffOfWhatIsNotAppliedAndWritesNothing(Team team) {
    var plan = team.chandler(APP, "plan", "-f", "-", "--exit-code");

    plan.failed(3);
    assertThat(plan.out())
        .contains(
            "Bucket " + team.namespace() + "/a: plan ",
            "+ create aws_s3_bucket.this",
            "+ create aws_iam_role.this",
            "arn:aws:s3:::" + team.prefix() + "a-",
            "What widens access:\n  Identity ",
            "+     Deny s3:*\n",
            "2 to change")
        .doesNotContain("takes access away", "Statement", "\033");
    assertThat(team.rig().writes(team.prefix())).isEmpty();
    assertThat(team.ledger("Bucket", "a")).isNull();
    assertThat(
            team.rig()
                .kube()
                .resources(PlanRequest.class)
                .inNamespace(team.namespace())
                .list()
                .getItems())
        .isEmpty();
  }

  @Test
  void showsEditsRemovalsAndDriftInEveryFormat(Team team, @TempDir Path base) throws IOException {
    team.chandler(APP, "apply", "-f", "-").ok();
    Files.writeString(base.resolve("app.yaml"), APP);
    var name = team.status("Bucket", "a").name();
    assertThat(team.chandler(APP, "plan", "-f", "-", "--exit-code").ok())
        .contains("0 to change", "2 unchanged");
    team.rig()
        .cloud()
        .s3()
        .putBucketVersioning(
            it -> it.bucket(name).versioningConfiguration(v -> v.status("Suspended")));
    var ledger = team.ledger("Bucket", "a");

    var markdown =
        team.chandler(
                Team.manifest("Bucket", "a", "{tags: {team: shop}}"),
                "plan",
                "-f",
                "-",
                "--base",
                base.toString(),
                "-o",
                "markdown")
            .ok();
    assertThat(markdown)
        .contains(
            "```diff",
            "tags.team: unset -> \"shop\"",
            "status: \"Suspended\" -> \"Enabled\"",
            "- delete aws_iam_role.this (takes access away)");

    var wider =
        team.chandler(APP.replace("level: Read", "level: ReadWrite"), "plan", "-f", "-").ok();
    assertThat(wider)
        .containsSubsequence(
            "~ update aws_iam_role_policy.access (widens access)", "s3:PutObject", "Bucket ")
        .doesNotContain("takes access away");
    var json =
        Json.read(
            team.chandler("", "plan", "-f", "-", "--base", base.toString(), "-o", "json").ok());
    assertThat(json.at("/objects/0/note").asText()).contains(name + " is retained");
    assertThat(json.at("/objects/1/actions").findValuesAsText("verb"))
        .containsExactly("delete", "delete");
    assertThat(team.ledger("Bucket", "a")).isEqualTo(ledger);
  }

  @Test
  void worksWithTheRoleThatTheGuideGivesAJob(Team team, @TempDir Path folder) throws IOException {
    var rig = team.rig();
    var guide = Files.readString(Rig.CHECKOUT.resolve("docs/guides/pull-requests.md"));
    team.apply(guide.replaceFirst("(?s).*?```yaml\n(.*?)```.*", "$1"));
    rig.kubectl(
            "create",
            "rolebinding",
            "dev",
            "--role=chandler-plan",
            "--serviceaccount=" + team.namespace() + ":default",
            "-n",
            team.namespace())
        .ok();
    var token = rig.kubectl("create", "token", "default", "-n", team.namespace()).ok().strip();
    var kubeconfig =
        Files.writeString(
            folder.resolve("config"),
            rig.read("kubeconfig")
                .replaceAll("(?s)client-certificate-data.*", "token: " + token + "\n"));

    assertThat(planWith(kubeconfig, team.namespace(), APP).ok()).contains("2 to change");

    var future = team.namespace() + "-pr";
    var declared =
        APP + "\n---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s}}".formatted(future);
    assertThat(planWith(kubeconfig, future, declared).failed(1))
        .contains("If namespace " + future + " does not exist yet", "chandler-system");

    var job = "--serviceaccount=" + team.namespace() + ":default";
    rig.kubectl("create", "clusterrole", future, "--verb=get", "--resource=namespaces").ok();
    rig.kubectl("create", "clusterrolebinding", future, "--clusterrole=" + future, job).ok();
    rig.kubectl("create", "rolebinding", future, "--clusterrole=edit", job, "-n=chandler-system")
        .ok();
    assertThat(planWith(kubeconfig, future, declared).ok()).contains("Bucket " + future + "/");
  }

  private static Outcome planWith(Path kubeconfig, String namespace, String manifests) {
    return Outcome.of(
        Map.of("KUBECONFIG", kubeconfig.toString()),
        manifests,
        List.of(Rig.CHECKOUT.resolve("chandler").toString(), "-n", namespace, "plan", "-f", "-"));
  }

  @Test
  void aNamespaceThatIsNowhereIsNamedOnce(Team team) {
    var future = team.namespace() + "-pr";

    assertThat(planWith(team.rig().sandbox.kubeconfig(), future, APP).failed(1))
        .containsOnlyOnce("there is no namespace " + future)
        .contains("add its Namespace to the files");
  }

  @Test
  void plansForANamespaceThatTheManifestsWouldCreate(Team team) {
    assertThat(team.rig().chandler("plan", "-f", "examples/shop").ok())
        .contains(
            "Bucket shop/uploads: plan ",
            "shop-uploads-fa87ba9e50ea",
            "LogicalDatabase shop/sales: plan ");
  }

  @Test
  void aRequestMadeByHandIsHeldToTheSameRules(Team team, Team other) {
    assertThat(
            errors(
                team,
                "objects: [{kind: Bucket, name: a, spec: '{\"name\": \"${path.cwd}\"}'}, {kind: Addon, name: a, spec: '{}'}, {kind: Bucket, name: ../a, spec: '{}'}]"))
        .satisfiesExactly(
            it -> assertThat(it).contains("spec.name", "is not valid"),
            it -> assertThat(it).contains("namespaced kinds"),
            it -> assertThat(it).contains("not an object's name"));
    assertThat(errors(team, "objects: [{kind: Account, name: a, spec: '{}'}]"))
        .singleElement()
        .asString()
        .contains("in namespace chandler-system");
    assertThat(
            errors(
                other,
                "newNamespace: {name: "
                    + team.namespace()
                    + ", labels: {}}, objects: [{kind: Bucket, name: a, spec: '{}'}]"))
        .singleElement()
        .asString()
        .contains("only in namespace chandler-system");
  }

  private static List<String> errors(Team team, String spec) {
    var name = "by-hand-" + Json.digest(spec).substring(0, 8);
    team.apply(Team.manifest("PlanRequest", name, "{" + spec + "}"));
    var request =
        team.rig().kube().resources(PlanRequest.class).inNamespace(team.namespace()).withName(name);
    return Rig.eventually()
        .until(() -> request.get().getStatus(), Objects::nonNull)
        .results()
        .stream()
        .map(PlanRequest.Result::error)
        .toList();
  }
}
