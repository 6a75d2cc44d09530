package dev.chandler.e2e.account;

import static dev.chandler.e2e.rig.Rig.eventually;
import static dev.chandler.sandbox.client.Cloud.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Lists;
import dev.chandler.api.Account;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.Api;
import dev.chandler.api.Network;
import dev.chandler.aws.Oidc;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.e2e.estate.Imported;
import dev.chandler.e2e.estate.OldEstate;
import dev.chandler.e2e.rig.Outcome;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.cloud.Keys;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import software.amazon.awssdk.services.sts.model.Tag;

/**
 * From an empty cluster and AWS account, through {@code account bootstrap}, to a set-up that is
 * then broken for {@code doctor}. The operator has no keys: only its service account's token.
 */
@Execution(ExecutionMode.SAME_THREAD)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Thorough
class NewAccountTest {
  private static final String IAM = "arn:aws:iam::" + Keys.DEFAULT_ACCOUNT + ":";
  private static final String ROLE = IAM + "role/chandler-account";
  private static final String BOUNDARY = IAM + "policy/chandler-boundary";

  private final Rig rig = new Rig();
  private Diagnosis beforeInstall;
  private Diagnosis beforeToken;
  private Bootstrap bootstrap;
  private Team shop;
  private Cloud admin;
  private String provider;
  private AccountSpec.State state;

  @BeforeAll
  void setUp() throws IOException {
    rig.up("--bare");
    shop = new Team(rig, "shop");
    admin = rig.cloud();
    provider = IAM + "oidc-provider/" + Oidc.hostOf(rig.sandbox.oidcIssuer());
    removeProvider();
    beforeInstall = doctor();
    bootstrap = Bootstrap.print(rig);
    bootstrap.tofu("apply", "-auto-approve", "-no-color");
    var irsa = new Irsa(rig);
    irsa.install(bootstrap.output("operator_role_arn"));
    shop.apply(bootstrap.output("account"));
    shop.await("Account", "default", Reason.Retrying);
    beforeToken = doctor("--kind=Queue");
    irsa.deliverToken();
    var authority = Files.readString(rig.sandbox.cloudAuthority());
    var authorities = new Network.Authorities(authority, authority, authority);
    patch("Account", "default", Map.of("network", Map.of("authorities", authorities)));
    shop.awaitReady("Account", "default");
    state = rig.kube().resources(Account.class).withName("default").require().getSpec().state();
  }

  @AfterAll
  void close() throws IOException {
    rig.close();
  }

  @Test
  @Order(1)
  void doctorNamesTheNextStepOfAnUnfinishedSetUp() {
    assertThat(beforeInstall.checks("passed")).containsExactly("kubernetes", "apis", "names");
    assertThat(beforeInstall.findings())
        .filteredOn(it -> it.verdict().equals("failed"))
        .isNotEmpty()
        .allMatch(it -> it.fix().matches(".*(chandler install|start the operator).*"));
    beforeInstall.fix("failed", "crds", "there is no CRD for accounts");
    assertThat(beforeToken.fix("failed", "account", "the operator has no AWS credentials"))
        .contains("--role-arn");
  }

  @Test
  @Order(2)
  void doctorPassesWhatBootstrapMadeAndWritesNothing() {
    var writes = rig.writes("");

    var diagnosis = doctor();

    diagnosis.assertAllPassed();
    assertThat(diagnosis.checks("passed"))
        .containsExactlyInAnyOrder(
            "kubernetes",
            "apis",
            "crds",
            "names",
            "operator",
            "leader",
            "confinement",
            "webhook",
            "certificate",
            "account",
            "issuer",
            "role",
            "permissions",
            "boundary",
            "state",
            "oidc",
            "ledger-key",
            "ledgers");
    assertThat(rig.writes("")).isEqualTo(writes);
    bootstrap.tofu("fmt", "-check", "-diff");
  }

  @Test
  @Order(2)
  void doctorWarnsOfAKernelThatCannotConfineModules() {
    reportObstacle("Function not implemented");
    var diagnosis = doctor("--kind=Queue");
    reportObstacle("");

    assertThat(diagnosis.fix("warning", "confinement", "(Function not implemented)"))
        .contains("Linux 5.13");
  }

  private void reportObstacle(String obstacle) {
    rig.kubectl(
            "annotate",
            "--overwrite",
            "--namespace=" + Api.NAMESPACE,
            "lease/chandler.confinement",
            "chandler.dev/obstacle=" + obstacle)
        .ok();
  }

  @Test
  @Order(3)
  void theRoleIsEnoughToMakeChangeAndDeleteEveryKind() throws IOException {
    new Team(rig, Api.NAMESPACE)
        .createSecret("databricks", rig.gateway().databricksAccount("shop"));
    var objects = new EveryKind(shop);
    objects.provision("{first: a}");
    objects.provision("{second: b}");
    objects.restore();

    assertTransitiveTagsReach(shop.secret("app-identity").get("role-arn"));
    var bucket = shop.status("Bucket", "files").name();
    var app = shop.cloudAs("app");
    app.put(bucket, "note", "within the boundary");
    assertThat(app.get(bucket, "note")).isEqualTo("within the boundary");
    app.sqs().sendMessage(it -> it.queueUrl(shop.secret("jobs-queue").get("url")).messageBody("a"));
    app.sns().publish(it -> it.topicArn(shop.secret("news-topic").get("arn")).message("a"));
    assertThat(admin.s3().listObjectsV2(it -> it.bucket(state.bucket())).contents())
        .hasSizeGreaterThanOrEqualTo(EveryKind.count());

    patch("Bucket", "files", Map.of("overrides", Map.of("force_destroy", true)));
    patch("Queue", "jobs", Map.of("forceDestroy", true));
    patch("Queue", "inbox", Map.of("forceDestroy", true));
    shop.awaitReady("Bucket", "files");
    objects.delete();
    assertThat(admin.buckets("")).containsExactly(state.bucket());
    assertThat(admin.roles("")).containsExactlyInAnyOrder("chandler-account", "chandler-operator");
    assertThat(rig.calls("chandler-shop-"))
        .filteredOn(it -> it.path("write").asBoolean())
        .filteredOn(it -> !it.path("service").asText().equals("databricks"))
        .extracting(it -> it.path("caller").asText())
        .isNotEmpty()
        .allMatch(it -> it.matches(".*:assumed-role/(chandler-account|chandler-shop-.*)/.*"));
  }

  /** An operator on Pod Identity has such tags. */
  private void assertTransitiveTagsReach(String role) {
    var tagged =
        admin
            .sts()
            .assumeRole(
                it ->
                    it.roleArn(ROLE)
                        .roleSessionName("tagged")
                        .tags(
                            Tag.builder().key("kubernetes-namespace").value(Api.NAMESPACE).build())
                        .transitiveTagKeys("kubernetes-namespace"))
            .credentials();

    assertThat(
            admin
                .as(tagged.accessKeyId(), tagged.secretAccessKey(), tagged.sessionToken())
                .assume(role, 900)
                .sts()
                .getCallerIdentity()
                .arn())
        .contains("chandler-shop-app");
  }

  @Test
  @Order(5)
  void anImportGivesALiveRoleNoBoundaryAndPrintsTheRightsThatItNeeds(@TempDir Path folder)
      throws IOException {
    var old = new OldEstate(shop, folder.resolve("old"));
    old.declare("aws_s3_bucket.files", "bucket = \"legacy-files\"");
    old.declare("aws_sqs_queue.work", "name = \"legacy-work\"");
    old.declare(
        "aws_iam_role.app",
        """
        name = "legacy-app"
        assume_role_policy = jsonencode({Version = "2012-10-17", Statement = [{
          Effect = "Allow", Action = "sts:AssumeRoleWithWebIdentity", Principal = {Federated = "%s"},
          Condition = {StringEquals = {"%s:sub" = "system:serviceaccount:shop:default"}}}]})
        """
            .formatted(provider, Oidc.hostOf(rig.sandbox.oidcIssuer())));
    old.apply();
    var account = Files.writeString(folder.resolve("account.yaml"), bootstrap.output("account"));
    var imported =
        Imported.from(
            shop,
            folder.resolve("new"),
            old.state().toString(),
            "--account=default",
            "--account-file=" + account);
    patch(
        "Account",
        "default",
        new YAMLMapper()
            .readValue(imported.read("account.txt"), new TypeReference<Map<String, Object>>() {}));
    int before = rig.writes("legacy-").size();

    admin
        .iam()
        .putRolePolicy(
            it ->
                it.roleName("chandler-account")
                    .policyName("adoption")
                    .policyDocument(imported.read("rights-default.txt")));
    imported.adopt();

    assertThat(imported.read("manifests.yaml")).contains("roleArn: \"" + IAM + "role/legacy-app\"");
    assertThat(imported.read("removed.tf"))
        .contains("aws_s3_bucket.files")
        .doesNotContain("aws_iam_role");
    assertThat(rig.writes("legacy-").stream().skip(before))
        .isNotEmpty()
        .allMatch(it -> it.matches("Tag.*|PutBucketTagging|AssumeRole.*|PutObject"));
    assertThat(admin.iam().getRole(it -> it.roleName("legacy-app")).role().permissionsBoundary())
        .isNull();
    admin.iam().deleteRolePolicy(it -> it.roleName("chandler-account").policyName("adoption"));
  }

  @Test
  @Order(4)
  void theRoleReachesNothingOutsideItsPrefixAndBoundary() {
    var role = admin.assume(ROLE, 900);
    var iam = role.iam();
    var all = Statement.document(List.of(Statement.allow(List.of("*"), List.of("*"))));
    var trust = trusting(ROLE);
    var group = rig.network().clientSecurityGroupIds().getFirst();
    admin.createRole("chandler-unbounded", IAM + "root");

    assertThat(
            List.<Runnable>of(
                () -> role.s3().createBucket(it -> it.bucket("other")),
                () -> role.sqs().createQueue(it -> it.queueName("other")),
                () -> role.s3().deleteBucketPolicy(it -> it.bucket(state.bucket())),
                () -> role.kms().disableKey(it -> it.keyId(state.kmsKeyArn())),
                () -> role.ec2().deleteSecurityGroup(it -> it.groupId(group)),
                () ->
                    iam.createRole(
                        it -> it.roleName("chandler-free").assumeRolePolicyDocument(trust)),
                () ->
                    iam.createRole(
                        it ->
                            it.roleName("other")
                                .assumeRolePolicyDocument(trust)
                                .permissionsBoundary(BOUNDARY)),
                () ->
                    iam.updateAssumeRolePolicy(
                        it -> it.roleName("chandler-unbounded").policyDocument(trust)),
                () ->
                    iam.putRolePolicy(
                        it ->
                            it.roleName("chandler-account").policyName("all").policyDocument(all)),
                () -> iam.createPolicyVersion(it -> it.policyArn(BOUNDARY).policyDocument(all))))
        .map(Cloud::refusal)
        .allMatch(it -> it.matches("AccessDenied.*|UnauthorizedOperation"));

    iam.createRole(
        it ->
            it.roleName("chandler-all")
                .assumeRolePolicyDocument(trust)
                .permissionsBoundary(BOUNDARY));
    iam.putRolePolicy(it -> it.roleName("chandler-all").policyName("all").policyDocument(all));
    var bounded = role.assume(IAM + "role/chandler-all", 900);
    assertThat(refusal(() -> iam.deleteRolePermissionsBoundary(it -> it.roleName("chandler-all"))))
        .isEqualTo("AccessDenied");
    assertThat(refusal(() -> bounded.put(state.bucket(), "a", "b"))).isEqualTo("AccessDenied");
    assertThat(refusal(() -> bounded.s3().createBucket(it -> it.bucket("chandler-b"))))
        .isEqualTo("AccessDenied");
  }

  @Test
  @Order(5)
  void whatTheCallerMayNotSeeIsNotCheckedAndIsNoFailure() throws IOException {
    var token = rig.kubectl("create", "token", "default", "-n", "shop").ok().strip();
    var kubeconfig = Files.copy(rig.sandbox.kubeconfig(), rig.file("tenant.kubeconfig"));
    rig.kubectl(
            "--kubeconfig=" + kubeconfig, "config", "set-credentials", "tenant", "--token=" + token)
        .ok();
    rig.kubectl("--kubeconfig=" + kubeconfig, "config", "set-context", "--current", "--user=tenant")
        .ok();

    var tenant = doctor("--kubeconfig=" + kubeconfig);
    var keyless = new HashMap<>(rig.sandbox.environment());
    keyless.keySet().removeAll(List.of("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"));
    keyless.put("AWS_SHARED_CREDENTIALS_FILE", "/dev/null");
    keyless.put("AWS_CONFIG_FILE", "/dev/null");
    var text =
        Outcome.of(keyless, "", List.of(Rig.CHECKOUT.resolve("chandler").toString(), "doctor"))
            .ok();

    assertThat(tenant.checks("failed")).isEmpty();
    assertThat(tenant.checks("notChecked"))
        .contains("crds", "operator", "webhook", "certificate", "ledger-key");
    assertThat(text)
        .containsPattern("(?m)^ok +webhook ")
        .containsPattern(
            "not checked +permissions +Account default: you have no AWS credentials\n +Fix: ")
        .contains("Failed: 0.");
  }

  @Test
  @Order(6)
  void doctorNamesMissingRightsAndItsStatementsMendThem() {
    var iam = admin.iam();
    iam.detachRolePolicy(
        it -> it.roleName("chandler-account").policyArn(IAM + "policy/chandler-queues"));
    iam.detachRolePolicy(
        it -> it.roleName("chandler-account").policyArn(IAM + "policy/chandler-roles"));
    putPolicy(
        "guard",
        new Statement(
            "Deny",
            null,
            List.of("s3:DeleteBucket", "rds:CreateDBSubnetGroup"),
            List.of("*"),
            null));

    var diagnosis = doctor();

    assertThat(diagnosis.checks("failed")).containsExactly("permissions");
    diagnosis.fix("warning", "permissions", "s3:DeleteBucket on arn:aws:s3:::chandler*");
    assertThat(diagnosis.fix("failed", "permissions", "may not rds:CreateDBSubnetGroup on"))
        .startsWith("Remove the Deny");
    diagnosis.fix("failed", "permissions", "sqs:CreateQueue");
    diagnosis.fix("failed", "permissions", "iam:CreateRole");
    var fixes =
        diagnosis.findings().stream()
            .filter(it -> it.verdict().equals("failed") && it.fix().contains("{"))
            .map(it -> it.fix())
            .toList();
    for (var fix : fixes) {
      var document =
          "{\"Version\": \"2012-10-17\", \"Statement\": [%s]}"
              .formatted(fix.substring(fix.indexOf('{')));
      iam.putRolePolicy(
          it ->
              it.roleName("chandler-account")
                  .policyName("fix-" + fixes.indexOf(fix))
                  .policyDocument(document));
    }
    shop.provision("Queue", "mended", "{}");
    var mended = doctor("--kind=Queue,Identity");
    mended.assertAllPassed();
    mended.fix("passed", "ledgers", "2 opened");
  }

  @Test
  @Order(7)
  void doctorNamesEachBrokenPartOfTheAccount() {
    var iam = admin.iam();
    var operator = IAM + "role/chandler-operator";
    iam.deleteRolePolicy(it -> it.roleName("chandler-account").policyName("guard"));
    putPolicy("wide", Statement.allow(List.of("iam:CreateRole"), List.of("*")));
    for (var role : List.of("chandler-account", "chandler-operator")) {
      iam.updateAssumeRolePolicy(
          it -> it.roleName(role).policyDocument(trusting(IAM + "user/" + Keys.ADMIN)));
    }
    admin
        .s3()
        .putBucketVersioning(
            it -> it.bucket(state.bucket()).versioningConfiguration(to -> to.status("Suspended")));
    admin.kms().scheduleKeyDeletion(it -> it.keyId(state.kmsKeyArn()));
    removeProvider();
    shop.declare(
        "Account",
        "typos",
        """
        {region: us-east-1, endpoint: '%1$s', roleArn: '%2$srole/absent', state: {bucket: absent},
         permissionsBoundary: '%2$spolicy/absent', clusters: [{name: other, oidcIssuer: 'https://other.invalid'}]}
        """
            .formatted(rig.gateway().address(), IAM));
    shop.await("Account", "typos", Reason.WaitingForCloud);

    var found = doctor();

    assertThat(found.fix("failed", "role", ROLE + " does not trust " + operator))
        .contains("sts:AssumeRole");
    assertThat(found.fix("failed", "role", operator + " does not trust it"))
        .contains(provider, "system:serviceaccount:chandler-system:chandler");
    assertThat(found.fix("warning", "boundary", "may make a role without it"))
        .contains("bootstrap");
    assertThat(found.fix("failed", "state", "is not versioned"))
        .contains("put-bucket-versioning --bucket " + state.bucket());
    assertThat(found.fix("failed", "state", "is PendingDeletion"))
        .contains("cancel-key-deletion", "enable-key");
    assertThat(found.fix("failed", "oidc", "no OIDC provider for " + rig.sandbox.oidcIssuer()))
        .contains("create-open-id-connect-provider --url " + rig.sandbox.oidcIssuer());
    assertThat(found.fix("failed", "account", "Account typos: "))
        .contains("chandler reconcile account/typos");
    assertThat(found.fix("failed", "role", "role/absent does not exist")).contains("spec.roleArn");
    assertThat(found.fix("failed", "boundary", "policy/absent does not exist"))
        .contains("spec.permissionsBoundary");
    assertThat(found.fix("failed", "state", "s3://absent does not exist")).contains("Restore");
    assertThat(found.fix("failed", "issuer", "Account typos: ")).contains("spec.clusters");
  }

  @Test
  @Order(8)
  void doctorNamesEachBrokenPartOfTheClusterAndOfOneAccount() {
    var kube = rig.kube();
    kube.apps().deployments().inNamespace(Api.NAMESPACE).withName("chandler").scale(0);
    eventually().until(() -> kube.pods().inNamespace(Api.NAMESPACE).list().getItems().isEmpty());
    rig.kubectl("label", "namespace", "shop", "chandler.dev/shard=east").ok();
    edit(
        "crd/queues.chandler.dev",
        "{\"op\": \"remove\", \"path\": \"/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/tags\"}");
    admin
        .iam()
        .createOpenIDConnectProvider(it -> it.url(rig.sandbox.oidcIssuer()).clientIDList("other"));
    admin
        .iam()
        .putRolePermissionsBoundary(
            it -> it.roleName("chandler-account").permissionsBoundary(BOUNDARY));
    kube.secrets().inNamespace(Api.NAMESPACE).withName("chandler-ledger-key").delete();

    var down = doctor("--account=default", "--account=missing", "--kind=Queue");

    assertThat(down.fix("failed", "crds", "it lacks spec.tags")).contains("chandler install");
    assertThat(down.fix("failed", "operator", "is scaled to 0"))
        .contains("scale deployment/chandler");
    assertThat(down.fix("failed", "shards", "labelled for it: shop")).contains("--shard east");
    assertThat(down.fix("failed", "webhook", "failed calling webhook"))
        .contains("port named webhook", "--host-network");
    assertThat(down.fix("failed", "oidc", "does not take the audience")).contains("add-client-id");
    assertThat(down.fix("failed", "ledger-key", "chandler-ledger-key"))
        .containsIgnoringCase("restore");
    assertThat(down.fix("failed", "permissions", "sqs:CreateQueue"))
        .contains("its own permissions boundary");
    assertThat(down.fix("failed", "state", "listing s3://")).contains("s3:ListBucket");
    down.fix("failed", "account", "Account missing: does not exist");
    assertThat(down.findings()).noneMatch(it -> it.subject().contains("typos"));

    // The sandbox's API server stands for a webhook whose certificate the bundle does not cover.
    var untrusted = Map.of("url", kube.getMasterUrl() + "wire");
    edit(
        "mutatingwebhookconfiguration/chandler",
        Json.write(
            Map.of("op", "replace", "path", "/webhooks/0/clientConfig", "value", untrusted)));

    var distrusted = doctor("--account=missing");

    assertThat(distrusted.fix("failed", "webhook", "x509")).contains("does not trust the webhook");
    assertThat(distrusted.fix("failed", "certificate", "caBundle lacks")).contains("GitOps");
  }

  private Diagnosis doctor(String... flags) {
    return Diagnosis.of(
        rig.chandler(Lists.asList("doctor", "--output=json", flags).toArray(String[]::new)));
  }

  private void removeProvider() {
    admin.iam().deleteOpenIDConnectProvider(it -> it.openIDConnectProviderArn(provider));
  }

  private void putPolicy(String name, Statement statement) {
    admin
        .iam()
        .putRolePolicy(
            it ->
                it.roleName("chandler-account")
                    .policyName(name)
                    .policyDocument(Statement.document(List.of(statement))));
  }

  private static String trusting(String principal) {
    return Statement.document(
        List.of(
            new Statement(
                "Allow", Map.of("AWS", principal), List.of("sts:AssumeRole"), null, null)));
  }

  private void patch(String kind, String name, Map<String, ?> spec) {
    shop.object(kind, name)
        .patch(PatchContext.of(PatchType.JSON_MERGE), Json.write(Map.of("spec", spec)));
  }

  private void edit(String object, String operation) {
    rig.kubectl("patch", object, "--type=json", "--patch=[" + operation + "]").ok();
  }
}
