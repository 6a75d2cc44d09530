package dev.chandler.sandbox.rds.engine;

import dev.chandler.sandbox.server.ServerLocation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;

/**
 * Who may log in. Snapshots and replicas carry it with the data.
 *
 * @param database empty if none was asked for
 * @param stamp new whenever the password is set. The data remembers the last that it was given, so
 *     that a restart does not undo a change made in SQL.
 * @param adminPassword for the account with which RDS itself manages and replicates
 */
public record Login(
    String user, String password, String database, String stamp, String adminPassword) {
  static final String ADMIN = "rdsadmin";

  public static Login create(String user, String password, String database) {
    return new Login(user, password, database, random(), random());
  }

  public Login withPassword(String next) {
    return new Login(user, next, database, random(), adminPassword);
  }

  /** Whether the data has its users and its database. */
  static boolean isSetUpIn(ServerLocation site) {
    return Files.exists(stampIn(site));
  }

  boolean isCurrentIn(ServerLocation site) throws IOException {
    return isSetUpIn(site) && Files.readString(stampIn(site)).equals(stamp);
  }

  void noteIn(ServerLocation site) throws IOException {
    Files.writeString(stampIn(site), stamp);
  }

  private static Path stampIn(ServerLocation site) {
    return DataFolder.of(site).resolve("rds.stamp");
  }

  /** MySQL's replication takes a password of at most 32 characters. */
  private static String random() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public String toString() {
    return user;
  }
}
