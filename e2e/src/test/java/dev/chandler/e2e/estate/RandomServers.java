package dev.chandler.e2e.estate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.core.Json;
import dev.chandler.e2e.rig.Clients;
import dev.chandler.e2e.rig.Rig;
import dev.chandler.e2e.rig.Specimen;
import dev.chandler.e2e.rig.Team;
import java.util.Map;
import java.util.Random;

/** Declares a database and a cache whose settings are drawn from a seed. */
record RandomServers(Team team, OldEstate old, Random random) {
  static final String DATABASE = "orders";
  static final String CACHE = "carts";

  void declare() {
    database();
    cache();
  }

  /** Logs in to both servers as an app does that has never heard of Chandler. */
  static void useAsTheApp(Team team) {
    var database = team.rig().cloud().database(team.prefix() + DATABASE);
    var url =
        "jdbc:%s://%s:%d/orders"
            .formatted(
                database.engine().replace("postgres", "postgresql"),
                database.endpoint().address(),
                database.endpoint().port());
    var login =
        new Clients(
            Map.of("jdbc-url", url, "username", "owner", "password", Specimen.OLD_PASSWORD));
    assertThat(Rig.io(() -> login.sql("select 1"))).isEqualTo("1");

    var cache = team.rig().cloud().cache(team.prefix() + CACHE);
    var node = cache.nodeGroups().getFirst().primaryEndpoint();
    var start = cache.authTokenEnabled() ? "rediss://:" + Specimen.OLD_PASSWORD + "@" : "redis://";
    var client =
        new Clients(
            Map.of(
                "uri",
                start + node.address() + ":" + node.port(),
                "ca.crt",
                team.rig().network().authorities().cache()));
    assertThat(client.<String>redis(it -> it.ping())).isEqualTo("PONG");
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String maybe(String text) {
    return oneOf(text, "");
  }

  private String quotedName(String label) {
    return Json.write(team.prefix() + label);
  }

  private String subnets(String label) {
    return "name = %s\nsubnet_ids = %s"
        .formatted(quotedName(label), Json.write(team.rig().network().subnetIds()));
  }

  private void database() {
    var name = quotedName(DATABASE);
    var isMySql = random.nextBoolean();
    var hasParameters = random.nextBoolean();
    old.declare("aws_db_subnet_group.orders", subnets(DATABASE));
    if (hasParameters) {
      old.declare(
          "aws_db_parameter_group.orders",
          "name = %s\nfamily = \"%s\"\nparameter {\nname = \"%s\"\nvalue = \"2\"\n}"
              .formatted(
                  name,
                  isMySql ? "mysql8.4" : "postgres17",
                  isMySql ? "long_query_time" : "log_min_duration_statement"));
    }
    old.declare(
        "aws_db_instance.orders",
        String.join(
            "\n",
            "identifier = " + name,
            "db_subnet_group_name = " + name,
            hasParameters ? "parameter_group_name = " + name : "",
            isMySql ? "engine = \"mysql\"" : "engine = \"postgres\"",
            isMySql ? "engine_version = \"8.4\"" : "engine_version = \"17\"",
            "instance_class = " + oneOf("\"db.t4g.micro\"", "\"db.r6g.large\""),
            "allocated_storage = " + oneOf("20", "100", "500"),
            "db_name = \"orders\"\nusername = \"owner\"",
            "password = " + Json.write(Specimen.OLD_PASSWORD),
            "backup_retention_period = " + random.nextInt(36),
            maybe("max_allocated_storage = 1000"),
            maybe("storage_type = \"gp3\""),
            maybe("storage_encrypted = true"),
            maybe("multi_az = true"),
            maybe("auto_minor_version_upgrade = false"),
            maybe("apply_immediately = true"),
            maybe("deletion_protection = true"),
            maybe("skip_final_snapshot = true"),
            maybe("delete_automated_backups = false"),
            maybe("copy_tags_to_snapshot = true"),
            maybe("publicly_accessible = true"),
            maybe("performance_insights_enabled = true"),
            maybe("backup_window = \"01:00-02:00\"\nmaintenance_window = \"Sun:03:00-Sun:04:00\"")),
        "aws_db_subnet_group.orders",
        "aws_db_parameter_group.orders");
  }

  private void cache() {
    var name = quotedName(CACHE);
    old.declare("aws_elasticache_subnet_group.carts", subnets(CACHE));
    old.declare(
        "aws_elasticache_replication_group.carts",
        String.join(
            "\n",
            "replication_group_id = " + name,
            "subnet_group_name = " + name,
            "description = " + oneOf("\"Carts\"", "\"Managed by Terraform\""),
            "node_type = \"cache.t4g.micro\"",
            oneOf(
                "engine = \"redis\"\nengine_version = \"6.x\"",
                "engine = \"redis\"\nengine_version = \"7.1\"",
                "engine = \"valkey\"\nengine_version = \"8.0\""),
            oneOf(
                "num_cache_clusters = 1",
                "num_cache_clusters = 2",
                "num_cache_clusters = 3\nautomatic_failover_enabled = true\nmulti_az_enabled = true"),
            oneOf(
                "transit_encryption_enabled = false",
                "transit_encryption_enabled = true\nauth_token = "
                    + Json.write(Specimen.OLD_PASSWORD)),
            maybe("at_rest_encryption_enabled = true"),
            maybe(
                "snapshot_retention_limit = 3\nsnapshot_window = \"01:00-02:00\"\nmaintenance_window = \"sun:03:00-sun:04:00\""),
            maybe("apply_immediately = true"),
            maybe("auto_minor_version_upgrade = false")),
        "aws_elasticache_subnet_group.carts");
  }
}
