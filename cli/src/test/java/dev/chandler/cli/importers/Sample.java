package dev.chandler.cli.importers;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A small tree in a plain folder, to which a test adds its entries. */
record Sample(Path folder) {
  static final String REDIS =
      "engine: redis, engine_version: '7.0', node_type: cache.t4g.micro, description: d";
  static final String POSTGRES =
      "engine: postgres, engine_version: '16', instance_class: db.t4g.small, allocated_storage: 20, backup_retention_period: 7";
  static final String KAFKA =
      "kafka_version: 3.6.0, number_of_broker_nodes: 2, broker_node_group_info: {instance_type: kafka.m5.large, ebs_volume_size: 50, client_subnets: [a, b]}";

  Sample {
    write(
        folder,
        "account.yml",
        "name: acme\nuid: '111122223333'\nresourcesDefaultRegion: us-east-1\nsupportedDeploymentRegions: [us-east-1, eu-west-1]\n");
    write(folder, "redis.yml", "{" + REDIS + "}");
    write(folder, "postgres.yml", "{" + POSTGRES + "}");
    write(folder, "kafka.yml", "{" + KAFKA + "}");
    write(folder, "queue.yml", "{}");
  }

  void file(String name, String text) {
    write(folder, name, text);
  }

  /** The first entry is on line 8. */
  void namespace(String cluster, String name, String entries) {
    file(cluster + ".yml", "name: " + cluster);
    file(
        cluster + "/" + name + ".yml",
        """
        name: %s
        cluster: {$ref: /%s.yml}
        managedExternalResources: true
        externalResources:
        - provider: aws
          provisioner: {$ref: /account.yml}
          resources:
        """
                .formatted(name, cluster)
            + entries.indent(2));
  }

  Imported importing(String entries, String... options) {
    namespace("prod", "shop", entries);
    return Imported.from(folder, options);
  }

  private static void write(Path folder, String name, String text) {
    try {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
