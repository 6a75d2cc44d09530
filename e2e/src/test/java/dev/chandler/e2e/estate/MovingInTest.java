package dev.chandler.e2e.estate;

import static dev.chandler.e2e.rig.Rig.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Follows docs/guides/terraform.md, over estates that stock OpenTofu has made. */
class MovingInTest {
  private static final String TAGGING =
      "PutBucketTagging|Tag(Resource|Queue|Role)|AddTagsToResource";
  private static final String OF_THE_CLIENT = "PutObject|SendMessage|AssumeRole.*";

  @Test
  void anEstateMovesWithNoChangeAndItsManifestsThenGovernIt(Team team, @TempDir Path folder)
      throws IOException {
    var imported = move(1, team, folder);

    var cloud = team.rig().cloud();
    var app = team.prefix() + "app";
    edit(imported, "Identity", app, "access");
    eventually().until(() -> !inlinePolicies(team, app).contains("sqs:SendMessage"));
    assertThat(inlinePolicies(team, app)).contains(team.prefix() + "files/*");

    edit(imported, "Queue", team.prefix() + "work", "subscriptions");
    var topic = cloud.topicArn(team.prefix() + "orders");
    eventually()
        .untilAsserted(
            () -> {
              assertThat(
                      cloud
                          .sns()
                          .listSubscriptionsByTopic(it -> it.topicArn(topic))
                          .subscriptions())
                  .isEmpty();
              assertThat(
                      cloud
                          .s3()
                          .getBucketNotificationConfiguration(
                              it -> it.bucket(team.prefix() + "media"))
                          .queueConfigurations())
                  .isEmpty();
            });
  }

  @Thorough
  @ParameterizedTest
  @ValueSource(longs = {2, 3, 4, 5})
  void anyEstateMovesWithNoChange(long seed, Team team, @TempDir Path folder) throws IOException {
    move(seed, team, folder);
  }

  private static Imported move(long seed, Team team, Path folder) throws IOException {
    var old = new OldEstate(team, folder.resolve("old"));
    var estate = new RandomEstate(team, old, new Random(seed));
    estate.declare();
    // ServerImportTest has servers in every run, so the first seed does without their minute.
    var hasServers = seed > 1;
    if (hasServers) {
      new RandomServers(team, old, estate.random()).declare();
    }
    old.apply();
    var state =
        seed % 2 == 1
            ? old.state()
            : Files.writeString(folder.resolve("shown.json"), old.tofu("show", "-json").ok());
    try (var client = new OldClient(() -> useAsTheApp(team, estate, hasServers))) {
      int before = team.rig().writes(team.prefix()).size();

      var imported =
          Imported.from(
              team, folder.resolve("new"), state.toString(), "--except", RandomEstate.STAYING);
      imported.declareAccount();
      imported.applySecrets();
      imported.assertPlanOnlyAdopts();
      imported.adopt();
      estate.declareEach("\"stays\"");
      assertThat(old.release(imported.folder())).contains("0 added, 0 changed, 0 destroyed");
      old.assertPlansNothing();
      for (var each : imported.manifests()) {
        team.reconcile(each.path("kind").asText(), each.at("/metadata/name").asText());
      }

      assertThat(
              team.rig().writes(team.prefix()).stream()
                  .skip(before)
                  .filter(it -> !it.matches(OF_THE_CLIENT)))
          .as(imported.read("manifests.yaml"))
          .filteredOn(it -> !it.matches(TAGGING))
          .containsExactly("UpdateAssumeRolePolicy", "UpdateAssumeRolePolicy");
      assertThat(imported.read("manifests.yaml"))
          .contains(
              "kmsKey: resource/",
              "accessLogs:",
              "deadLetter:",
              "- topic: ",
              "- bucket: ",
              "- queue: ",
              "serviceAccount: default");
      assertThat(old.tofu("state", "list").ok().lines())
          .contains(RandomEstate.STAYING)
          .allSatisfy(
              it ->
                  assertThat(imported.read("report.txt"))
                      .contains("not moved: " + state + ": " + it));
      client.assertNeverFailed();
      return imported;
    }
  }

  private static void useAsTheApp(Team team, RandomEstate estate, boolean hasServers) {
    if (hasServers) {
      RandomServers.useAsTheApp(team);
    }
    var app =
        team.rig()
            .cloud()
            .assume("arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":role/" + estate.name("app"), 900);
    app.put(estate.name("files"), "note", "still here");
    assertThat(app.get(estate.name("files"), "note")).isEqualTo("still here");
    var url = app.sqs().getQueueUrl(it -> it.queueName(estate.name("work"))).queueUrl();
    app.sqs().sendMessage(it -> it.queueUrl(url).messageBody("job"));
  }

  /** Applies an imported manifest without one of its fields. */
  private static void edit(Imported imported, String kind, String name, String field) {
    var manifest =
        imported.manifests().stream()
            .filter(
                it ->
                    it.path("kind").asText().equals(kind)
                        && it.at("/metadata/name").asText().equals(name))
            .collect(MoreCollectors.onlyElement());
    assertThat(manifest.withObjectProperty("spec").remove(field)).isNotNull();
    imported.team().apply(manifest.toString());
  }

  private static String inlinePolicies(Team team, String role) {
    var iam = team.rig().cloud().iam();
    return iam.listRolePolicies(it -> it.roleName(role)).policyNames().stream()
        .map(name -> iam.getRolePolicy(it -> it.roleName(role).policyName(name)).policyDocument())
        .map(it -> URLDecoder.decode(it, UTF_8))
        .collect(joining());
  }
}
