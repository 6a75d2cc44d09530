package dev.chandler.e2e.links;

import static dev.chandler.e2e.rig.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.sandbox.client.Cloud;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What real estates have: outside principals, copies, logs and locks. */
class EstateTest {
  private static final String PARTNER = "444444444444";

  @Test
  void aHeldEditWidensNoStatementAndSaysWhenItHasReplacedOne(Team team) {
    team.declareAccount("allowedPrincipals: [{principal: '" + PARTNER + "', namespaces: {}}]");
    var spec = "{account: %s, versioning: %s, statements: [{principals: ['%s'], actions: [%s]}]}";
    team.provision(
        "Bucket", "drop", spec.formatted(team.namespace(), true, PARTNER, "s3:GetObject"));
    var writes = team.rig().writes(team.prefix());

    team.assertHeld(
        "Bucket",
        "drop",
        spec.formatted(team.namespace(), false, PARTNER, "s3:GetObject, s3:PutObject"));
    team.reconcile("Bucket", "drop");

    assertThat(team.rig().writes(team.prefix())).isEqualTo(writes);

    team.declare(
        "Bucket", "drop", spec.formatted(team.namespace(), false, PARTNER, "s3:PutObject"));
    eventually()
        .untilAsserted(
            () ->
                assertThat(team.await("Bucket", "drop", Reason.AwaitingApproval))
                    .contains("spec.statements has been applied already"));
    assertThat(new Linked(team).bucketPolicy("drop"))
        .contains("PutObject")
        .doesNotContain("s3:GetObject");
  }

  @Test
  void outsidePrincipalsGetWhatTheAccountAllowsAndLoseItWithThat(Team team) {
    var app = new Linked(team);
    var account = "account: " + team.namespace();
    team.declareAccount("allowedPrincipals: [{principal: '*', namespaces: {}}]");
    team.declare(
        "Bucket",
        "site",
        "{%s, statements: [{principals: ['*'], actions: [s3:GetObject]}]}".formatted(account));
    assertThat(team.await("Bucket", "site", Reason.NotAllowed))
        .contains("spec.statements[0]", "allowedPrincipals", "public");
    assertThat(team.rig().cloud().buckets(team.prefix())).isEmpty();

    team.declareAccount(
        "allowedPrincipals: [{principal: '"
            + PARTNER
            + "', namespaces: {}}, {principal: public, namespaces: {}}], recipes: [kms-key]");
    app.declareKey(account);
    var reading =
        "{principals: ['" + PARTNER + "'], actions: [s3:GetObject, s3:ListBucket], prefix: out/}";
    var spec = "{" + account + ", " + Linked.KEYED + ", statements: [%s]}";
    var bucket =
        team.provision(
            "Bucket",
            "drop",
            spec.formatted(reading + ", {effect: Deny, principals: ['*'], actions: ['s3:*']}"));
    team.provision(
        "Identity",
        "job",
        "{%s, serviceAccounts: [web, hooks], trust: [{principal: '%s'}]}"
            .formatted(account, PARTNER));
    var admin = team.rig().cloud();
    var partner = team.rig().cloud(PARTNER);
    assertThat(Cloud.refusal(() -> admin.put(bucket, "out/a", "rope"))).isEqualTo("AccessDenied");
    team.provision("Bucket", "drop", spec.formatted(reading));
    admin.put(bucket, "out/a", "rope");
    admin.put(bucket, "b", "tar");
    assertThat(partner.get(bucket, "out/a")).isEqualTo("rope");
    assertThat(Cloud.refusal(() -> partner.get(bucket, "b"))).isEqualTo("AccessDenied");
    assertThat(partner.s3().listObjectsV2(it -> it.bucket(bucket).prefix("out/")).contents())
        .hasSize(1);
    assertThat(Cloud.refusal(() -> partner.s3().listObjectsV2(it -> it.bucket(bucket))))
        .isEqualTo("AccessDenied");
    var role = team.status("Identity", "job").field("roleArn").orElseThrow();
    assertThat(partner.assume(role, 900).sts().getCallerIdentity().account())
        .isEqualTo("123456789012");
    var site = team.awaitReady("Bucket", "site").name();
    Supplier<Boolean> blocksPublic =
        () ->
            admin
                .s3()
                .getPublicAccessBlock(it -> it.bucket(site))
                .publicAccessBlockConfiguration()
                .blockPublicPolicy();
    assertThat(blocksPublic.get()).isFalse();

    team.declareAccount("");
    team.await("Bucket", "drop", Reason.NotAllowed);
    team.await("Bucket", "site", Reason.NotAllowed);
    assertThat(team.await("Identity", "job", Reason.NotAllowed)).contains("spec.trust[0]");
    assertThat(Cloud.refusal(() -> partner.get(bucket, "out/a"))).isEqualTo("AccessDenied");
    assertThat(Cloud.refusal(() -> partner.assume(role, 900))).isEqualTo("AccessDenied");
    assertThat(blocksPublic.get()).isTrue();
    assertThat(app.bucketPolicy("site")).doesNotContain("GetObject");
  }

  @Test
  void aLockedObjectOutlivesItsSpecAndForceDestroy(Team team) {
    var spec = "{deletionPolicy: Delete, forceDestroy: true, %s}";
    var bucket = team.provision("Bucket", "b", spec.formatted("objectLock: {days: 30}"));
    team.rig().cloud().put(bucket, "a", "rope");

    assertThat(team.assertHeld("Bucket", "b", spec.formatted(""))).contains("keep less");
    team.approve("Bucket", "b");
    team.object("Bucket", "b").delete();

    assertThat(team.await("Bucket", "b", Reason.NotEmpty)).contains("Object Lock");
    assertThat(team.rig().cloud().get(bucket, "a")).isEqualTo("rope");
    assertThat(new Linked(team).bucketPolicy("b")).contains("SecureTransport");
  }

  @Test
  void thePodsOfEachServiceAccountGetTheRole(Team team) {
    for (var name : List.of("web", "hooks")) {
      team.apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + name + "}}");
    }
    team.declare("Identity", "agent", "{delivery: PodIdentity, serviceAccounts: [web, hooks]}");
    team.provision("Identity", "token", "{delivery: WebIdentity, serviceAccounts: [web, hooks]}");
    assertThat(team.rig().calls(team.prefix() + "token"))
        .filteredOn(
            it ->
                it.path("action").asText().equals("AssumeRoleWithWebIdentity")
                    && it.path("status").asInt() == 200)
        .hasSize(2);
    assertThat(team.awaitReady("Identity", "agent").resources()).isNotEmpty();
    assertThat(
            team.rig()
                .cloud()
                .eks()
                .get("/clusters/sandbox/pod-identity-associations?namespace=" + team.namespace())
                .findValuesAsText("serviceAccount"))
        .containsExactlyInAnyOrder("web", "hooks");
    team.create(
        team.podUsing("hook", "identity/token")
            .editSpec()
            .withServiceAccountName("hooks")
            .endSpec());
    team.awaitRunning("hook");
  }

  @Test
  void aBucketLogsReplicatesToAnotherAccountAndLocks(Team shop, Team vault) {
    var source = new Linked(shop);
    var backup = new Linked(vault);
    var account = backup.moveTo("555555555555");
    source.befriend(vault, true);
    source.declareKey("");
    backup.declareKey(account);
    var destination =
        "{%s, %s, objectLock: {}, %s}"
            .formatted(account, Linked.KEYED, backup.sharedWith("level: Write"));
    vault.declare("Bucket", "copies", destination);
    shop.declare("Bucket", "logs", "{}");
    var spec =
        """
        {%s, accessLogs: {bucket: logs}, replication: {bucket: %s/copies, prefix: keep/}, objectLock: {days: %%d},
         lifecycle: [{tags: {tier: cold}, oldVersionTransitions: [{afterDays: 30, storageClass: GLACIER}]},
                     {largerThanBytes: 1000, transitions: [{afterDays: 90, storageClass: GLACIER}]},
                     {prefix: tmp/, tags: {a: b, c: d}, smallerThanBytes: 10, expireAfterDays: 400}]}"""
            .formatted(Linked.KEYED, vault.namespace());
    var bucket = shop.provision("Bucket", "data", spec.formatted(7));

    var admin = shop.rig().cloud();
    var copies = vault.status("Bucket", "copies").name();
    admin.put(bucket, "keep/a", "rope");
    admin.put(bucket, "b", "tar");
    var theirs = vault.rig().cloud("555555555555");
    assertThat(theirs.s3().listObjectsV2(it -> it.bucket(copies)).contents())
        .map(it -> it.key())
        .containsExactly("keep/a");
    assertThat(theirs.get(copies, "keep/a")).isEqualTo("rope");
    var logs = shop.status("Bucket", "logs").name();
    assertThat(admin.s3().listObjectsV2(it -> it.bucket(logs)).contents())
        .isNotEmpty()
        .allMatch(it -> it.key().startsWith(bucket + "/"));
    var version = admin.s3().headObject(it -> it.bucket(bucket).key("b")).versionId();
    assertThat(
            Cloud.refusal(
                () -> admin.s3().deleteObject(it -> it.bucket(bucket).key("b").versionId(version))))
        .isEqualTo("AccessDenied");
    shop.assertNoDrift("Bucket", "data");

    vault.provision("Bucket", "next", destination);
    vault.declare("Bucket", "next", destination.replaceFirst("\\{", "{suspend: true, "));
    vault.await("Bucket", "next", Reason.Suspended);
    shop.declare("Bucket", "data", spec.formatted(7).replace("/copies", "/next"));
    assertThat(shop.await("Bucket", "data", Reason.WaitingForDependency))
        .contains("/next to allow");
    vault.reconcile("Bucket", "copies");
    admin.put(bucket, "keep/c", "oakum");
    assertThat(theirs.get(copies, "keep/c"))
        .as("the old destination serves meanwhile")
        .isEqualTo("oakum");
    shop.provision("Bucket", "data", spec.formatted(7));

    assertThat(shop.assertHeld("Bucket", "data", spec.formatted(1)))
        .contains("object_lock_configuration");
    source.befriend(vault, false);
    eventually()
        .until(
            () ->
                shop.rig().cloud().roles(bucket).isEmpty()
                    && !backup.bucketPolicy("copies").contains("Replicate"));
  }
}
