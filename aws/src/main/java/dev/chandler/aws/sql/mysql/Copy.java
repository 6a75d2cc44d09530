package dev.chandler.aws.sql.mysql;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CaseFormat;
import dev.chandler.aws.sql.SqlSession;
import dev.chandler.core.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Copies a database from one snapshot. Both sessions are those of the databases' owners, so nothing
 * that the original defines ever runs as an administrator.
 */
record Copy(SqlSession original, SqlSession target) {
  /** A table that exists until the copy is whole, since MySQL commits each definition by itself. */
  private static final String UNFINISHED = "chandler_copy_is_unfinished";

  private static final int BATCH_ROWS = 500;
  private static final int BATCH_CHARACTERS = 4_000_000;

  private static final String DEFINER = "DEFINER=`(?:[^`]|``)*`@`(?:[^`]|``)*` ";

  private record Named(String type, String name) {}

  private record Column(String name, String type) {}

  /** A statement, with the SQL mode and the time zone that it was written for. */
  private record Definition(String sql, String mode, String zone) {}

  static void check(SqlSession original) {
    objects(original).stream()
        .filter(it -> it.type().matches("FUNCTION|PROCEDURE"))
        .forEach(it -> definition(original, it));
  }

  static boolean isUnfinished(SqlSession session, String database) {
    return session.any(
        "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
        database,
        UNFINISHED);
  }

  /** Empties the database of an unfinished copy. The table that marks it as such goes last. */
  static void discard(SqlSession target) {
    target.execute("SET foreign_key_checks = 0");
    dropCopied(target);
    target.execute("DROP TABLE " + UNFINISHED);
  }

  private static void dropCopied(SqlSession target) {
    objects(target).stream()
        .filter(it -> !it.name().equals(UNFINISHED))
        .forEach(
            it -> target.execute("DROP " + it.type() + " IF EXISTS " + target.name(it.name())));
  }

  void run() {
    for (var session : List.of(original, target)) {
      session.execute(
          "SET lock_wait_timeout = 60, net_write_timeout = 3600, max_execution_time = 0");
      session.call(
          connection -> {
            connection.setNetworkTimeout(Runnable::run, 0);
            return connection;
          });
    }
    // Tables are dropped and filled in any order, so a child may come before its parent.
    target.execute("SET foreign_key_checks = 0");
    target.execute("CREATE TABLE IF NOT EXISTS " + UNFINISHED + " (id int PRIMARY KEY)");
    dropCopied(target);

    original.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    original.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    var objects = objects(original);
    var tables = objects.stream().filter(it -> it.type().equals("TABLE")).toList();
    // Reading a table locks its definition, so that no migration changes it before it is copied.
    tables.forEach(it -> original.any("SELECT 1 FROM " + original.name(it.name()) + " LIMIT 1"));
    target.execute(
        "ALTER DATABASE COLLATE "
            + target.name(original.texts("SELECT @@collation_database").getFirst()));
    for (var table : tables) {
      target.execute(definition(original, table).sql());
      copyRows(table.name());
    }
    var rest = new ArrayList<Definition>();
    objects.stream()
        .filter(it -> !tables.contains(it))
        .forEach(it -> rest.add(definition(original, it)));
    rest.addAll(triggers());
    original.execute("COMMIT");
    define(rest);
    target.execute("DROP TABLE " + UNFINISHED);
  }

  private static List<Named> objects(SqlSession session) {
    return session.rows(
        Named.class,
        """
        SELECT IF(table_type = 'VIEW', 'VIEW', 'TABLE') AS type, table_name AS name
        FROM information_schema.tables WHERE table_schema = DATABASE()
        UNION ALL SELECT routine_type, routine_name
        FROM information_schema.routines WHERE routine_schema = DATABASE()
        UNION ALL SELECT 'EVENT', event_name FROM information_schema.events WHERE event_schema = DATABASE()
        """);
  }

  /** An object's definition. It loses its definer, so that the copy's owner becomes that. */
  private static Definition definition(SqlSession original, Named object) {
    var row =
        original
            .rows(
                ObjectNode.class,
                "SHOW CREATE " + object.type() + " " + original.name(object.name()))
            .getFirst();
    var sql =
        row.path("Create " + CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, object.type()));
    if (!sql.isTextual()) {
      throw Failure.invalid(
          "spec.cloneOf",
          "Chandler cannot read "
              + object.type()
              + " "
              + object.name()
              + ", which another user has defined",
          "Remove spec.cloneOf, and copy this database with mysqldump.");
    }
    return new Definition(
        object.type().equals("TABLE") ? sql.asText() : sql.asText().replaceFirst(DEFINER, ""),
        row.path("sql_mode").asText(""),
        row.path("time_zone").asText("+00:00"));
  }

  /** SHOW CREATE TRIGGER repeats the statement as it was typed, which may name the original. */
  private List<Definition> triggers() {
    record Trigger(String name, String moment, String table, String body, String mode) {}
    return original
        .rows(
            Trigger.class,
            """
            SELECT trigger_name AS name, CONCAT(action_timing, ' ', event_manipulation) AS moment,
              event_object_table AS `table`, action_statement AS body, sql_mode AS mode
            FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY action_order
            """)
        .stream()
        .map(
            it ->
                new Definition(
                    "CREATE TRIGGER %s %s ON %s FOR EACH ROW %s"
                        .formatted(
                            target.name(it.name()),
                            it.moment(),
                            target.name(it.table()),
                            it.body()),
                    it.mode(),
                    "+00:00"))
        .toList();
  }

  /**
   * Runs the definitions in whatever order works, since a view may use any other view or function.
   */
  private void define(List<Definition> waiting) {
    var hasProgressed = true;
    while (hasProgressed) {
      hasProgressed = waiting.removeIf(this::tryToDefine);
    }
    waiting.forEach(this::define);
  }

  private boolean tryToDefine(Definition it) {
    try {
      define(it);
      return true;
    } catch (Failure failure) {
      if (failure.isTemporary()) {
        throw failure;
      }
      return false;
    }
  }

  private void define(Definition it) {
    target.execute("SET sql_mode = ?, time_zone = ?", List.of(it.mode(), it.zone()));
    target.execute(it.sql());
  }

  private void copyRows(String table) {
    var columns =
        original.rows(
            Column.class,
            """
            SELECT column_name AS name, data_type AS type FROM information_schema.columns
            WHERE table_schema = DATABASE() AND table_name = ? AND generation_expression = ''
            ORDER BY ordinal_position
            """,
            table);
    var select =
        columns.stream()
            .map(this::asText)
            .collect(joining(", ", "SELECT ", " FROM " + original.name(table)));
    var insert =
        "INSERT INTO %s (%s) VALUES "
            .formatted(
                target.name(table),
                columns.stream().map(it -> target.name(it.name())).collect(joining(", ")));
    var row = columns.stream().map(Copy::fromText).collect(joining(", ", "(", ")"));
    original.call(connection -> stream(connection, select, columns.size(), insert, row));
  }

  private long stream(Connection connection, String select, int width, String insert, String row)
      throws SQLException {
    try (var statement = connection.createStatement()) {
      statement.setFetchSize(1);
      try (var rows = statement.executeQuery(select)) {
        var values = new ArrayList<@Nullable String>();
        long characters = 0;
        long copied = 0;
        for (; rows.next(); copied++) {
          for (int i = 1; i <= width; i++) {
            var value = rows.getString(i);
            values.add(value);
            characters += value == null ? 0 : value.length();
          }
          if (values.size() >= BATCH_ROWS * width || characters >= BATCH_CHARACTERS) {
            write(insert, row, width, values);
            characters = 0;
          }
        }
        write(insert, row, width, values);
        return copied;
      }
    }
  }

  private void write(String insert, String row, int width, List<@Nullable String> values) {
    if (values.isEmpty()) {
      return;
    }
    var sql = insert + String.join(", ", Collections.nCopies(values.size() / width, row));
    target.call(
        connection -> {
          try (var statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < values.size(); i++) {
              statement.setString(i + 1, values.get(i));
            }
            return statement.executeUpdate();
          }
        });
    values.clear();
  }

  /** Each value travels as text in a form that loses nothing. A FLOAT's own text has six digits. */
  private String asText(Column column) {
    var name = original.name(column.name());
    if (isBinary(column)) {
      return "HEX(" + name + ")";
    }
    return switch (column.type()) {
      case "float" -> "CAST(" + name + " + 0e0 AS CHAR)";
      case "bit" -> "CAST(" + name + " + 0 AS CHAR)";
      default -> "CAST(" + name + " AS CHAR)";
    };
  }

  private static String fromText(Column column) {
    return isBinary(column)
        ? "UNHEX(?)"
        : column.type().equals("bit") ? "CAST(? AS UNSIGNED)" : "?";
  }

  private static boolean isBinary(Column column) {
    return column.type().matches(".*(blob|binary|point|linestring|polygon)|geom.*|vector");
  }
}
