package dev.chandler.databricks.lakehouse;

import dev.chandler.databricks.DatabricksLogin;
import org.jspecify.annotations.Nullable;

/**
 * What a Catalog needs of its Lakehouse.
 *
 * @param secret the name of that with the OAuth client
 * @param host its workspace's URL; null until that runs
 */
public record LakehouseOutputs(
    String secret, @Nullable String databricksAccountId, @Nullable String host) {
  /** Of one that is only planned. */
  public static final LakehouseOutputs UNBUILT = new LakehouseOutputs("", null, null);

  public DatabricksLogin login() {
    return new DatabricksLogin(secret, databricksAccountId);
  }
}
