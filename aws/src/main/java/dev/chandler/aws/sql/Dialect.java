package dev.chandler.aws.sql;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One engine's SQL. Each method that returns changes only reads, and returns none if the server is
 * as it should be.
 */
public interface Dialect {
  /**
   * Checks that the server and its administrator can do what Chandler needs.
   *
   * @throws Failure that says what is missing
   */
  void checkServer(SqlAdmin admin);

  /** Whether a database is the engine's or the cloud's own. */
  boolean isSystemDatabase(String name);

  boolean exists(SqlAdmin admin, String database);

  /**
   * Creates the database if it is absent, and makes it its owner's.
   *
   * @param adopts whether the owner also gets all that is in it, beside those who have that now
   */
  List<SqlChange> database(SqlAdmin admin, Grantee owner, boolean adopts);

  /**
   * Keeps Chandler's logins out of the server's other databases.
   *
   * @param impossible is told of each database that the administrator may not close
   */
  List<SqlChange> isolation(SqlAdmin admin, Grantee owner, Consumer<String> impossible);

  /** Whether a database that exists has no table. */
  boolean isEmpty(SqlAdmin admin, String database);

  void dropDatabase(SqlAdmin admin, String database);

  /** The names of a grantee's logins. If there are two, they take turns in a rotation. */
  List<String> loginNames(Grantee grantee);

  List<FoundLogin> logins(SqlAdmin admin, List<String> names);

  /** Every login that Chandler has made in the server. */
  List<FoundLogin> markedLogins(SqlAdmin admin);

  /** Gives a grantee this login, and exactly its rights. */
  List<SqlChange> login(
      SqlAdmin admin, Grantee grantee, WantedLogin wanted, List<FoundLogin> found);

  /** Replaces a login's mark, and changes nothing else. Null removes it. */
  void mark(SqlAdmin admin, String login, @Nullable Mark mark);

  /** Stops a login from working, and ends its sessions. It keeps its password and its rights. */
  void lock(SqlAdmin admin, String login);

  /**
   * Drops one object's logins, and no data.
   *
   * @param owner the role of the database's owner, who gets their large objects
   */
  void dropLogins(SqlAdmin admin, String role, List<String> logins, String database, String owner);

  /** What tells the running server from every other, even from a restored copy of it. */
  String process(SqlAdmin admin);

  /** Whether a new database has yet to get its copy. */
  boolean awaitsCopy(SqlAdmin admin, String database);

  /** The changes that empty a database which has only a part of its copy. */
  List<SqlChange> discardUnfinishedCopy(SqlAdmin admin, String database);

  /**
   * Checks that a database has nothing that {@link #copy} would refuse.
   *
   * @throws Failure that names it
   */
  void checkCopyable(SqlSession original);

  /** Copies all that a database held at one moment, while it stays in use. */
  void copy(SqlSession original, SqlSession target);
}
