package dev.chandler.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.Api;
import dev.chandler.api.Status;
import dev.chandler.aws.Statement;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Team;
import dev.chandler.reconciler.cluster.Secrets;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccountTest {
  private static final String OPERATOR = "arn:aws:iam::123456789012:user/operator";

  @Test
  void severalAccountsAtOnceNeverShareCredentials(Team first, Team second) {
    var ids = Map.of(first, "111111111111", second, "222222222222");
    ids.forEach(
        (team, id) ->
            team.declareAccount(
                "roleArn: '%s'"
                    .formatted(team.rig().cloud(id).createRole(team.namespace(), OPERATOR))));
    for (int i = 0; i < 3; i++) {
      for (var team : ids.keySet()) {
        team.declare("Identity", "app" + i, "{account: " + team.namespace() + "}");
      }
    }

    ids.forEach(
        (team, id) -> {
          IntStream.range(0, 3)
              .forEach(
                  i ->
                      assertThat(team.awaitReady("Identity", "app" + i).accountId()).isEqualTo(id));
          assertThat(team.rig().cloud(id).roles(team.prefix())).hasSize(3);
          assertThat(team.rig().calls(team.prefix()))
              .allMatch(call -> call.path("caller").asText().startsWith("arn:aws:sts::" + id));
        });
  }

  @Test
  void forcesItsPrefixTagsAndBoundary(Team team) {
    var iam = team.rig().cloud().iam();
    var everything = Statement.document(List.of(Statement.allow(List.of("*"), List.of("*"))));
    var boundary =
        iam.createPolicy(it -> it.policyName(team.namespace()).policyDocument(everything))
            .policy()
            .arn();
    team.declareAccount(
        "namePrefix: acme, tags: {cost: platform}, permissionsBoundary: '" + boundary + "'");

    var name =
        team.provision(
            "Identity",
            "app",
            "{account: " + team.namespace() + ", tags: {Cost: mine, team: shop}}");

    var role = iam.getRole(it -> it.roleName(name)).role();
    assertThat(name).startsWith("acme-" + team.prefix() + "app-");
    assertThat(role.permissionsBoundary().permissionsBoundaryArn()).isEqualTo(boundary);
    assertThat(role.tags())
        .map(it -> it.key() + "=" + it.value())
        .contains("cost=platform", "team=shop")
        .hasSize(4);
  }

  @Test
  void aNewPrefixOrRegionMovesNothing(Team team) {
    team.declareAccount("namePrefix: old");
    var name = team.provision("Bucket", "a", "{account: " + team.namespace() + "}");

    team.declare(
        "Account",
        team.namespace(),
        "{region: eu-west-1, endpoint: '%s', namespaces: {}, namePrefix: new, tags: {a: b}}"
            .formatted(team.rig().gateway().address()));

    Rig.eventually().until(() -> team.rig().cloud().bucketTags(name).containsKey("a"));
    assertThat(team.awaitReady("Bucket", "a"))
        .extracting(Status::name, Status::region)
        .containsExactly(name, "us-east-1");
    assertThat(team.rig().cloud().buckets(team.prefix())).containsExactly(name);
  }

  @Test
  void theSandboxOffersDatabricksAndNamedSubnets(Team team) throws IOException {
    var rig = team.rig();

    assertThat(
            Secrets.content(
                rig.kube().secrets().inNamespace(Api.NAMESPACE).withName("databricks").require()))
        .isEqualTo(rig.gateway().databricksAccount("default"));
    assertThat(
            rig.cloud()
                .ec2()
                .describeSubnets(it -> it.subnetIds(rig.network().subnetIds()))
                .subnets())
        .map(it -> it.tags().getFirst().value())
        .containsExactlyInAnyOrder("sandbox-private-a", "sandbox-private-b", "sandbox-private-c");
    assertThat(rig.chandler("sandbox", "calls").ok()).contains("DescribeSubnets");
  }

  @Test
  void admitsOnlyTheNamespacesThatItSelects(Team team) {
    var spec = "{region: us-east-1, endpoint: '" + team.rig().gateway().address() + "', %s}";
    team.declare("Account", team.namespace(), spec.replace("%s", ""));
    team.declare("Bucket", "a", "{account: " + team.namespace() + "}");
    team.await("Bucket", "a", Reason.NamespaceNotAdmitted);

    team.declare(
        "Account",
        team.namespace(),
        spec.replace(
            "%s", "namespaces: {matchExpressions: [{key: tier, operator: In, values: [gold]}]}"));
    team.awaitReady("Account", team.namespace());
    team.await("Bucket", "a", Reason.NamespaceNotAdmitted);
    assertThat(team.rig().calls(team.prefix())).isEmpty();

    team.rig().kubectl("label", "namespace", team.namespace(), "tier=gold").ok();
    team.awaitReady("Bucket", "a");
  }
}
