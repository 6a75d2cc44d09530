package dev.chandler.e2e;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Annotations;
import dev.chandler.api.Api;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import dev.chandler.kinds.KindType;
import dev.chandler.sandbox.cloud.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the shared line promises, for each kind. */
class EveryKindTest {
  @Test
  void everyKindHasASpecimen() {
    assertThat(Stream.of(Specimen.values()).map(it -> it.kind))
        .containsExactlyElementsOf(
            KindType.ALL.stream().filter(KindType::isCloud).map(KindType::name).toList());
  }

  @ParameterizedTest
  @EnumSource
  void retainKeepsAllAndDeclaringItAgainPicksItUp(Specimen it, Team team) {
    var name = team.provision(it.kind, "a", "{deletionPolicy: Retain}");
    var writes = team.rig().writes(name);

    team.delete(it.kind, "a");
    assertThat(team.chandler("", "status", "--retained").ok())
        .contains(it.kind + " " + team.namespace() + "/a: " + name);

    assertThat(team.provision(it.kind, "a", "{}")).isEqualTo(name);
    assertThat(team.rig().writes(name)).isEqualTo(writes);
    assertThat(team.chandler("", "status", "--retained").ok()).contains("Nothing is retained");
  }

  @ParameterizedTest
  @EnumSource
  void whatWasRetainedIsSwappedForAnotherNameOnlyIfThatIsFreeAndApproved(Specimen it, Team team) {
    var retained = team.provision(it.kind, "a", "{deletionPolicy: Retain}");
    it.createByHand(team.rig().cloud(), team.prefix() + "foreign");
    var writes = team.rig().writes(team.prefix());
    for (var name : List.of("foreign", "foreign, adopt: true", "free, adopt: true")) {
      team.delete(it.kind, "a");
      team.declare(it.kind, "a", "{name: " + team.prefix() + name + "}");
      assertThat(team.await(it.kind, "a", Reason.NameTaken)).contains(retained);
    }
    team.delete(it.kind, "a");
    team.declare(it.kind, "a", "{name: " + team.prefix() + "free}");
    team.await(it.kind, "a", Reason.AwaitingApproval);
    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);

    team.annotate(it.kind, "a", Annotations.APPROVE, team.status(it.kind, "a").plan().id());

    team.awaitReady(it.kind, "a");
    assertThat(it.list(team.rig().cloud(), team.prefix()))
        .containsExactlyInAnyOrder(team.prefix() + "foreign", team.prefix() + "free");
  }

  @ParameterizedTest
  @EnumSource
  void deleteDestroysItAndItsState(Specimen it, Team team) {
    team.provision(it.kind, "a", "{deletionPolicy: Delete}");

    team.delete(it.kind, "a");

    assertThat(it.list(team.rig().cloud(), team.prefix())).isEmpty();
    assertThat(team.ledger(it.kind, "a")).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void aLostLedgerIsRebuiltByImport(Specimen it, Team team) {
    var name = team.provision(it.kind, "a", "{}");

    team.rig().kube().resource(team.ledger(it.kind, "a")).delete();
    team.reconcile(it.kind, "a");

    team.awaitReady(it.kind, "a");
    assertThat(team.events("a")).anyMatch(event -> event.contains("import aws_"));
    assertThat(team.rig().writes(name))
        .containsOnlyOnce(it.create)
        .noneMatch(action -> action.startsWith("Delete"));
  }

  @ParameterizedTest
  @EnumSource
  void createdButNotYetReadableIsNeverReplaced(Specimen it, Team team) throws IOException {
    // The provider asks for a bucket once before it creates it.
    try (var fault =
        team.rig()
            .inject(
                Fault.of(Fault.Effect.DENY, it.read, team.prefix())
                    .after(it == Specimen.BUCKET ? 1 : 0)
                    .limitedTo(3))) {
      var name = team.provision(it.kind, "a", "{}");

      assertThat(fault.hits()).isEqualTo(3);
      assertThat(team.rig().writes(name))
          .containsOnlyOnce(it.create)
          .noneMatch(action -> action.startsWith("Delete"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void throttlingErrorsAndLostRepliesAreRiddenOut(Specimen it, Team team) throws IOException {
    try (var lost =
            team.rig()
                .inject(Fault.of(Fault.Effect.LOSE_REPLY, it.create, team.prefix()).limitedTo(1));
        var throttled =
            team.rig()
                .inject(
                    Fault.of(Fault.Effect.THROTTLE, "PutBucketPolicy|PutRolePolicy", team.prefix())
                        .limitedTo(2));
        var failed =
            team.rig()
                .inject(
                    Fault.of(Fault.Effect.SERVER_ERROR, "GetRole|GetBucketTagging", team.prefix())
                        .limitedTo(5))) {
      var name = team.provision(it.kind, "a", "{}");

      assertThat(List.of(lost.hits(), throttled.hits(), failed.hits())).containsExactly(1, 2, 5);
      assertThat(it.list(team.rig().cloud(), team.prefix())).containsExactly(name);
      assertThat(team.events("a"))
          .anyMatch(
              event -> event.startsWith("Warning Retrying") && event.contains("InternalError"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aPermanentErrorStallsWithTheCloudsWordsUntilItIsMended(Specimen it, Team team)
      throws IOException {
    var manifest = Team.manifest(it.kind, "a", "{}");
    try (var denied = team.rig().inject(Fault.of(Fault.Effect.DENY, it.create, team.prefix()))) {
      team.apply(manifest);

      assertThat(team.await(it.kind, "a", Reason.CloudRefused))
          .contains("is not authorized to perform", "Allow this call");
      assertThat(denied.hits()).isOne();
    }
    team.chandler(manifest, "apply", "-f", "-").ok();
  }

  @ParameterizedTest
  @EnumSource
  void adoptionChangesNothingUntilApprovedAndReplacesNothing(Specimen it, Team team) {
    var name = team.prefix() + "legacy";
    it.createByHand(team.rig().cloud(), name);
    var byHand = team.rig().writes(name);
    var spec =
        "{account: %s, name: %s, adopt: true, deletionPolicy: Delete}"
            .formatted(team.namespace(), name);
    team.declareAccount(
        "adoptable: [{name: '%sleg', namespaces: {}}, {name: '*', namespaces: {matchLabels: {a: b}}}]"
            .formatted(team.prefix()));
    team.declare(it.kind, "a", spec);
    assertThat(team.await(it.kind, "a", Reason.CannotAdopt)).contains("spec.adoptable");

    team.declareAccount(
        "adoptable: [{kind: %s, name: '%s*', namespaces: {}}]".formatted(it.kind, team.prefix()));
    team.await(it.kind, "a", Reason.AwaitingApproval);
    team.delete(it.kind, "a");
    team.declare(it.kind, "a", spec);
    team.await(it.kind, "a", Reason.AwaitingApproval);
    assertThat(team.rig().writes(name)).as("not even by deleting the object").isEqualTo(byHand);

    var id = team.status(it.kind, "a").plan().id();
    team.chandler("", "approve", it.named("a"), id).ok();

    assertThat(it.tags(team.rig().cloud(), name)).containsKey("chandler.dev/owner");
    assertThat(team.rig().writes(name))
        .containsOnlyOnce(it.create)
        .noneMatch(action -> action.startsWith("Delete"));

    team.delete(it.kind, "a");
    it.createByHand(team.rig().cloud(), name);
    team.declare(it.kind, "a", spec);
    team.await(it.kind, "a", Reason.AwaitingApproval);
    assertThat(team.status(it.kind, "a").plan().id())
        .as("a spent id never comes back")
        .isNotEqualTo(id);
  }

  @ParameterizedTest
  @EnumSource
  void ofTwoThatRaceForANameOneWinsAndTheOtherNeverTouchesIt(Specimen it, Team team, Team rival)
      throws IOException {
    var name = team.prefix() + "wanted";
    try (var held = team.rig().inject(Fault.of(Fault.Effect.STALL, it.create, name).limitedTo(1))) {
      team.declare(it.kind, "a", "{name: " + name + "}");
      eventually().until(() -> held.hits() == 1);
      rival.declare(it.kind, "a", "{name: " + name + ", deletionPolicy: Delete}");
      assertThat(rival.await(it.kind, "a", Reason.Retrying)).contains("Something else is creating");
    }

    team.awaitReady(it.kind, "a");
    rival.await(it.kind, "a", Reason.NameTaken);
    rival.delete(it.kind, "a");
    assertThat(it.tags(team.rig().cloud(), name).get("chandler.dev/owner"))
        .contains("/" + team.namespace() + "/");
    assertThat(team.rig().writes(name)).hasSize(it.writes);
  }

  @ParameterizedTest
  @EnumSource
  void stockOpenTofuFindsNoChangeInAnExport(Specimen it, Team team, @TempDir Path out) {
    team.provision(it.kind, "a", "{tags: {a: b}}");

    team.chandler("", "export", it.named("a"), "--out", out.toString()).ok();

    var tofu = List.of(Rig.TOOLS.resolve("bin/tofu").toString(), "-chdir=" + out);
    var environment = Rig.io(team.rig().sandbox::operatorEnvironment);
    Outcome.of(
            environment,
            "",
            Stream.concat(
                    tofu.stream(), Stream.of("init", "-plugin-dir=" + Rig.TOOLS.resolve("plugins")))
                .toList())
        .ok();
    assertThat(
            Outcome.of(
                    environment,
                    "",
                    Stream.concat(
                            tofu.stream(), Stream.of("plan", "-detailed-exitcode", "-no-color"))
                        .toList())
                .ok())
        .contains("No changes");
    assertThat(team.chandler("", "export", it.named("a"), "--out", out.toString()).failed(1))
        .contains("may be newer");
  }

  @ParameterizedTest
  @EnumSource
  void suspendPausesChangesAndDeletionButKeepsTheSecret(Specimen it, Team team) {
    var name = team.provision(it.kind, "a", "{}");
    var secret = Api.filesSecret(it.kind, "a");
    team.declare(it.kind, "a", "{suspend: true, tags: {a: b}, deletionPolicy: Delete}");
    team.await(it.kind, "a", Reason.Suspended);
    team.secretResource(secret).delete();
    assertThat(team.secret(secret)).isNotEmpty();

    team.object(it.kind, "a").delete();
    team.await(it.kind, "a", Reason.Suspended);
    assertThat(team.rig().writes(name)).hasSize(it.writes);

    team.declare(it.kind, "a", "{deletionPolicy: Delete}");
    eventually().until(() -> it.list(team.rig().cloud(), name).isEmpty());
  }

  @ParameterizedTest
  @EnumSource
  void anAdoptedSecretKeepsItsOtherKeysAndOutlivesTheObject(Specimen it, Team team) {
    var secret = Api.filesSecret(it.kind, "a");
    team.createSecret(secret, Map.of("mine", "keep"));
    team.createSecret("legacy", Map.of("mine", "too"));

    team.provision(it.kind, "a", "{secret: {name: legacy, adopt: true, annotations: {a: b}}}");
    var published = team.secret(secret);
    team.reconcile(it.kind, "a");
    team.delete(it.kind, "a");
    eventually().until(() -> team.secretResource(secret + "-env").get() == null);

    assertThat(team.secret(secret))
        .isEqualTo(published)
        .containsEntry("mine", "keep")
        .hasSizeGreaterThan(5);
    assertThat(team.secret("legacy"))
        .containsEntry("mine", "too")
        .containsOnlyKeys(published.keySet());
    assertThat(team.secretResource("legacy").get().getMetadata().getAnnotations())
        .containsEntry("a", "b");
  }
}
