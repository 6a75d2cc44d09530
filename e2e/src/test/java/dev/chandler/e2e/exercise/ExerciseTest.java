package dev.chandler.e2e.exercise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Keys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code doctor --exercise}, with pods that the sandbox's node really runs. */
class ExerciseTest {
  @Test
  void itAsksAndThenTakesEveryKindThatIsFreeThroughEveryStepAndLeavesNothing(
      Team team, @TempDir Path folder) throws IOException {
    var report = folder.resolve("report.json");
    declareAccount(team, "{matchLabels: {tier: " + team.namespace() + "}}");

    var declined = doctor(team, "n\n", "--report=" + report);
    assertThat(declined.failed(1)).contains("nothing was made");
    assertThat(declined.out())
        .contains(
            "an S3 bucket",
            "with the labels tier=" + team.namespace(),
            "Database is left out: it is billed by the hour",
            "Go on?");
    assertThat(team.rig().writes(team.prefix())).isEmpty();

    var printed = doctor(team, "y\n", "--report=" + report).ok();

    assertThat(Stream.of("Bucket", "Queue", "Topic", "Identity"))
        .allSatisfy(
            kind ->
                assertThat(printed).containsPattern(kind + "( +ok \\d+s){3} +-( +ok \\d+s){2}\n"));
    assertThat(team.rig().calls(team.prefix()))
        .filteredOn(it -> it.path("caller").asText().contains("assumed-role/" + team.prefix()))
        .map(it -> it.path("action").asText())
        .contains("PutObject", "GetObject", "SendMessage", "ReceiveMessage", "Publish");
    assertThat(Json.read(Files.readString(report)).at("/objects/Bucket/status/name").asText())
        .startsWith(team.prefix());
    assertThat(report).content().doesNotContain(Keys.DEFAULT_ACCOUNT);
    assertNothingIsLeft(team);
  }

  @Test
  void aFailureIsReportedAndTheOtherKindsGoOn(Team team, @TempDir Path folder) throws IOException {
    declareAccount(team, "{matchLabels: {tier: " + team.namespace() + "}}");

    try (var _ =
        team.rig().inject(Fault.of(Fault.Effect.DENY, "PutObject|CreateQueue", team.prefix()))) {
      var outcome =
          doctor(
              team,
              "",
              "--yes",
              "--kind=Bucket,Queue",
              "--report=" + folder.resolve("report.json"));

      outcome.failed(1);
      assertThat(outcome.out())
          .containsPattern("Bucket +ok \\d+s +FAILED +ok")
          .containsPattern("Queue +FAILED( +-){4} +ok")
          .containsPattern("Bucket failed to use: .*403")
          .contains("Queue failed to make: CloudRefused");
    }
    assertNothingIsLeft(team);
  }

  @Test
  void anInterruptionRemovesWhatWasMade(Team team, @TempDir Path folder) throws IOException {
    var report = folder.resolve("report.json");
    declareAccount(team, "{matchLabels: {tier: " + team.namespace() + "}}");

    try (var _ = team.rig().inject(Fault.of(Fault.Effect.THROTTLE, "CreateRole", team.prefix()));
        var running =
            team.rig()
                .start(
                    "doctor",
                    "--exercise",
                    "--account=" + team.namespace(),
                    "--yes",
                    "--kind=Bucket",
                    "--report=" + report)) {
      running.await(1, "Bucket make: ok");
    }

    assertThat(Json.read(Files.readString(report)).path("ok").asBoolean(true)).isFalse();
    assertNothingIsLeft(team);
  }

  @Test
  @Thorough
  void aStrictPresetIsObeyed(Team team, @TempDir Path folder) {
    team.provision("Preset", "queue." + team.namespace(), "{defaults: {fifo: true}}");
    declareAccount(
        team,
        "{matchLabels: {tier: %1$s}}, presets: {Queue: {default: %1$s}}"
            .formatted(team.namespace()));

    assertThat(
            doctor(team, "", "--yes", "--kind=Queue", "--report=" + folder.resolve("report.json"))
                .ok())
        .contains("Queue use: ok");

    assertThat(team.rig().calls(team.prefix()))
        .anyMatch(it -> it.path("resource").asText().endsWith(".fifo"));
    assertNothingIsLeft(team);
  }

  @Test
  @Thorough
  void theKindsThatAreBilledByTheHourAndACatalogPassWhenTheyAreNamed(@TempDir Path folder)
      throws IOException {
    try (var rig = new Rig().up()) {
      new Team(rig, "platform")
          .provision("Lakehouse", "default", "{namespaces: {matchLabels: {data: 'yes'}}}");
      var report = folder.resolve("report.json");

      var result =
          Json.read(
              rig.chandler(
                      "doctor",
                      "--exercise",
                      "--yes",
                      "--kind=Cache,DatabaseUser,KafkaUser,Catalog",
                      "-o",
                      "json",
                      "--report=" + report)
                  .ok());

      assertThat(result.at("/exercise/steps")).hasSize(7 * 6).noneMatch(it -> it.has("error"));
      assertThat(
              Stream.of(
                      Specimen.CACHE,
                      Specimen.DATABASE,
                      Specimen.KAFKA_CLUSTER,
                      Specimen.BUCKET,
                      Specimen.IDENTITY)
                  .flatMap(it -> it.list(rig.cloud(), "exercise").stream()))
          .isEmpty();
      assertThat(rig.cloud().rds().describeDBSnapshots().dbSnapshots()).isEmpty();
      assertThat(rig.cloud().elastiCache().describeSnapshots().snapshots()).isEmpty();
    }
  }

  /** An Account whose cloud names start with the team's prefix. */
  private static void declareAccount(Team team, String namespaces) {
    team.provision(
        "Account",
        team.namespace(),
        "{region: us-east-1, endpoint: '%s', namePrefix: %s, network: %s, namespaces: %s}"
            .formatted(
                team.rig().gateway().address(),
                team.namespace(),
                Json.write(team.rig().network()),
                namespaces));
  }

  private static Outcome doctor(Team team, String input, String... flags) {
    return team.rig()
        .run(
            input,
            Stream.concat(
                    Stream.of(
                        team.rig().cli().toString(),
                        "doctor",
                        "--exercise",
                        "--account=" + team.namespace()),
                    Stream.of(flags))
                .toList());
  }

  private static void assertNothingIsLeft(Team team) {
    assertThat(
            Stream.of(Specimen.BUCKET, Specimen.QUEUE, Specimen.TOPIC, Specimen.IDENTITY)
                .flatMap(it -> it.list(team.rig().cloud(), team.prefix()).stream()))
        .isEmpty();
    assertThat(team.rig().kube().namespaces().withLabel("tier", team.namespace()).list().getItems())
        .isEmpty();
  }
}
