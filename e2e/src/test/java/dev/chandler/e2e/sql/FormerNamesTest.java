package dev.chandler.e2e.sql;

import static dev.chandler.e2e.sql.Tenant.DATABASE;
import static dev.chandler.e2e.sql.Tenant.FILL;
import static dev.chandler.e2e.sql.Tenant.READ;
import static dev.chandler.e2e.sql.Tenant.USER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.DatabaseSpec.Engine;
import dev.chandler.core.Reason;
import dev.chandler.e2e.rig.Team;
import dev.chandler.e2e.rig.Thorough;
import java.net.URLDecoder;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

/** What an object may do with the databases and logins that have its derived names. */
class FormerNamesTest {
  @Test
  @Thorough
  void whatWasForgottenIsNotGivenToTheNextObjectOfItsName(Team team) throws SQLException {
    var tenant = new Tenant(team, Engine.postgres);
    // A database in another namespace's server cannot be forgotten.
    team.provision("Database", "s", "{}");
    team.provision(DATABASE, "a", "{server: s}");
    var owner = tenant.owner("a");
    owner.sql(FILL);
    var reader = tenant.user("u", "database: a, deletionPolicy: Retain");
    team.delete(USER, "u");
    team.delete(DATABASE, "a");
    team.chandler("", "forget", "databaseuser/u").ok();
    team.chandler("", "forget", "logicaldatabase/a").ok();

    team.declare(DATABASE, "a", "{server: s, deletionPolicy: Delete, forceDestroy: true}");
    assertThat(team.await(DATABASE, "a", Reason.NameTaken)).contains("spec.adopt");
    team.delete(DATABASE, "a");
    assertThat(owner.sql(READ)).isEqualTo("rope");

    team.declare(
        DATABASE, "a", "{server: s, adopt: true, name: " + owner.secret().get("database") + "}");
    team.await(DATABASE, "a", Reason.AwaitingApproval);
    team.approve(DATABASE, "a");
    assertThat(tenant.owner("a").sql(READ)).isEqualTo("rope");

    team.declare(USER, "u", "{database: a}");
    team.await(USER, "u", Reason.NameTaken);
    team.delete(USER, "u");
    assertThat(reader.sql(READ)).isEqualTo("rope");
  }

  @Test
  @Thorough
  void aRoleIsNotGrantedTheLoginOfAnIdentityThatHadItsName(Team team) {
    var spec = "{%s delivery: Secret, access: [{database: a, level: Read}]}";
    new Tenant(team, Engine.postgres).database("a", "");
    var first = team.provision("Identity", "web", spec.formatted(""));
    team.chandler("", "move", "identity/web", "--to", "api").ok();
    team.chandler("", "forget", "identity/web").ok();

    var second = team.prefix() + "second";
    team.declare("Identity", "web", spec.formatted("name: " + second + ","));

    assertThat(team.await("Identity", "web", Reason.NameTaken)).contains("The login");
    assertThat(policies(team, second)).doesNotContain("rds-db:connect");
    assertThat(policies(team, first)).contains("rds-db:connect");
  }

  private static String policies(Team team, String role) {
    var iam = team.rig().cloud().iam();
    return iam.listRolePolicies(it -> it.roleName(role)).policyNames().stream()
        .map(name -> iam.getRolePolicy(it -> it.roleName(role).policyName(name)).policyDocument())
        .map(it -> URLDecoder.decode(it, UTF_8))
        .collect(joining());
  }
}
