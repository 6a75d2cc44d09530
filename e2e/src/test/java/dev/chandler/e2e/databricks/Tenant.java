package dev.chandler.e2e.databricks;

import static dev.chandler.e2e.rig.Rig.io;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.service.catalog.MetastoreInfo;
import com.google.common.collect.Iterables;
import dev.chandler.api.Api;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.e2e.rig.Team;
import java.util.Map;
import java.util.Optional;

/** A Databricks account of one test's, with the Secret that leads to it. */
public record Tenant(Team team, DatabricksSession databricks) {
  static Tenant of(Team team) {
    var secret = io(() -> team.rig().gateway().databricksAccount(team.namespace()));
    new Team(team.rig(), Api.NAMESPACE).createSecret(team.namespace(), secret);
    return new Tenant(team, sessionOf(secret));
  }

  void declare(String name, String fields) {
    team.declare("Lakehouse", name, "{databricks: " + team.namespace() + ", " + fields + "}");
  }

  WorkspaceClient workspace(String lakehouse) {
    return databricks.workspace(team.status("Lakehouse", lakehouse).field("host").orElseThrow());
  }

  MetastoreInfo metastore() {
    return Iterables.getOnlyElement(databricks.account().metastores().list());
  }

  public static DatabricksSession sessionOf(Map<String, String> secret) {
    return new Databricks(_ -> Optional.of(secret))
        .call(new DatabricksLogin("any", null), it -> it);
  }
}
