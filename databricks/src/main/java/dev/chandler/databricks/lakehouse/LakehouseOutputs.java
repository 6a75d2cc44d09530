package dev.chandler.databricks.lakehouse;

import dev.chandler.databricks.DatabricksLogin;
import org.jspecify.annotations.Nullable;

/**
 * The outputs of a Lakehouse that a Catalog needs.
 *
 * @param secret the name of the Secret that holds the OAuth client
 * @param host the workspace's URL; null until the workspace is running
 */
public record LakehouseOutputs(
    String secret, @Nullable String databricksAccountId, @Nullable String host) {
  /** The outputs of a Lakehouse that is planned but does not exist yet. */
  public static final LakehouseOutputs UNBUILT = new LakehouseOutputs("", null, null);

  public DatabricksLogin login() {
    return new DatabricksLogin(secret, databricksAccountId);
  }
}
