package dev.chandler.bench.preview;

import dev.chandler.api.Account;
import dev.chandler.api.Bucket;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Database;
import dev.chandler.api.LogicalDatabase;
import dev.chandler.api.Queue;
import dev.chandler.core.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.Map;

/** The shared server with its seed, and a full Bucket and Queue that are not throwaway. */
record Platform(Tenant tenant) {
  static final Map<String, String> PREVIEW_LABELS = Map.of("env", "preview");

  /** One value that stands for all the rows of the seed, or of a copy. */
  static final String CHECKSUM =
      "SELECT count(*) || ' ' || md5(string_agg(id || item, ',' ORDER BY id)) FROM orders";

  private static final int ROWS = 10_000;

  static Platform create(KubernetesClient client, Cloud cloud) {
    var ephemeral = Map.of("namespaces", Map.of("matchLabels", PREVIEW_LABELS), "ttl", "72h");
    client
        .resources(Account.class)
        .withName(CloudSpec.DEFAULT_ACCOUNT)
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            Json.write(Map.of("spec", Map.of("ephemeral", ephemeral))));
    var tenant = new Tenant(client, "platform");
    tenant.createNamespace(Map.of());
    tenant.declare("platform.yaml");
    tenant.awaitReady(Database.class, "pg");
    tenant.awaitReady(LogicalDatabase.class, "seed");
    tenant.awaitReady(Bucket.class, "uploads");
    tenant.awaitReady(Queue.class, "work");
    cloud.fill(tenant);
    var platform = new Platform(tenant);
    platform
        .seed()
        .run(
            """
            CREATE TABLE orders (id serial PRIMARY KEY, item text NOT NULL);
            INSERT INTO orders (item) SELECT md5(n::text) FROM generate_series(1, %d) n
            """
                .formatted(ROWS));
    return platform;
  }

  Sql server() {
    return tenant.sql("Database", "pg");
  }

  Sql seed() {
    return tenant.sql("LogicalDatabase", "seed");
  }
}
