package dev.chandler.e2e.databricks;

import static dev.chandler.e2e.rig.Rig.io;

import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.service.catalog.MetastoreInfo;
import com.google.common.collect.Iterables;
import dev.chandler.api.Api;
import dev.chandler.e2e.rig.Team;
import dev.chandler.kinds.databricks.Databricks;
import dev.chandler.kinds.databricks.Login;
import dev.chandler.kinds.databricks.Session;
import java.util.Map;
import java.util.Optional;

/** A Databricks account of one test's, with the Secret that leads to it. */
public record Tenant(Team team, Session databricks) {
  static Tenant of(Team team) {
    var secret = io(() -> team.rig().gateway().databricksAccount(team.namespace()));
    new Team(team.rig(), Api.NAMESPACE).createSecret(team.namespace(), secret);
    return new Tenant(team, sessionOf(secret));
  }

  void declare(String name, String fields) {
    team.declare("Lakehouse", name, "{databricks: " + team.namespace() + ", " + fields + "}");
  }

  WorkspaceClient workspace(String lakehouse) {
    return databricks.workspace(team.status("Lakehouse", lakehouse).host());
  }

  MetastoreInfo metastore() {
    return Iterables.getOnlyElement(databricks.account().metastores().list());
  }

  public static Session sessionOf(Map<String, String> secret) {
    return new Databricks(_ -> Optional.of(secret)).call(new Login("any", null), it -> it);
  }
}
