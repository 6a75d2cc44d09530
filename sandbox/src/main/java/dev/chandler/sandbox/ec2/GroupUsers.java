package dev.chandler.sandbox.ec2;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/**
 * Finds out whether any cache, database or Kafka cluster uses a security group. In AWS, their
 * network interfaces keep the group in use. Here, their stored records are searched for its id.
 */
record GroupUsers(Path folder) {
  private static final List<String> STORES =
      List.of("elasticache/replication-groups", "rds/db", "msk/clusters");

  boolean anyIn(String groupId) throws IOException {
    for (var store : STORES.stream().map(folder::resolve).filter(Files::isDirectory).toList()) {
      try (var records = Files.newDirectoryStream(store, "*.json")) {
        for (var record : records) {
          if (mentions(record, groupId)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  private static boolean mentions(Path record, String groupId) throws IOException {
    try {
      return Files.readString(record).contains('"' + groupId + '"');
    } catch (NoSuchFileException deletedMeanwhile) {
      return false;
    }
  }
}
