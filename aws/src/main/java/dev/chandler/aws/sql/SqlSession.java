package dev.chandler.aws.sql;

import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** One open connection. It reports each error as a {@link Failure}, and none quotes a statement. */
public final class SqlSession implements AutoCloseable {
  /** Work that needs the driver's own API. */
  @FunctionalInterface
  public interface Work<T> {
    T with(Connection connection) throws SQLException;
  }

  /**
   * A database's owner can set defaults for every session in it, and can define functions and
   * operators. These settings undo the defaults, and hide those definitions from Chandler's
   * queries.
   */
  private static final String POSTGRES_SETTINGS =
      """
      SET search_path = pg_catalog, pg_temp; SET default_transaction_read_only = off;
      SET default_transaction_isolation = 'read committed'; SET standard_conforming_strings = on;
      SET statement_timeout = '50s'; SET lock_timeout = '3s'; SET jit = off;
      SET idle_in_transaction_session_timeout = '5min'; SET idle_session_timeout = 0
      """;

  private static final String MYSQL_SETTINGS =
      "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO', lock_wait_timeout = 3, time_zone = '+00:00'";

  private final Connection connection;
  private final SqlErrors errors;
  private boolean isOnListed;

  private SqlSession(Connection connection, SqlErrors errors) {
    this.connection = connection;
    this.errors = errors;
  }

  static SqlSession open(SqlServer server, SqlLogin login) {
    var errors = new SqlErrors(server, login);
    if (login.lackingRouteBeforeLogin().isPresent()) {
      throw errors.noRoute();
    }
    SqlSession session;
    try {
      session = new SqlSession(login.connect(), errors);
    } catch (SQLException e) {
      throw errors.ofLogin(e);
    }
    try {
      session.execute(login.isPostgres() ? POSTGRES_SETTINGS : MYSQL_SETTINGS);
      return session;
    } catch (Failure failure) {
      session.close();
      throw failure;
    }
  }

  public <T> T call(Work<T> work) {
    try {
      return work.with(connection);
    } catch (SQLException e) {
      throw isOnListed ? errors.ofStatementOnListed(e) : errors.ofStatement(e);
    }
  }

  /**
   * Runs work that lists objects and then names them in statements. A migration may drop one in
   * between, so an unknown object is a temporary failure there.
   */
  public void onListedObjects(Runnable work) {
    isOnListed = true;
    try {
      work.run();
    } finally {
      isOnListed = false;
    }
  }

  /** A query's rows, as records whose components are named after its columns. */
  public <T> List<T> rows(Class<T> type, String query, Object... parameters) {
    return table(query, parameters).stream().map(row -> Json.convert(row, type)).toList();
  }

  /** The values in a query's first column, without nulls. */
  public List<String> texts(String query, Object... parameters) {
    return table(query, parameters).stream()
        .flatMap(row -> Stream.ofNullable(row.firstEntry().getValue()))
        .map(Object::toString)
        .toList();
  }

  public boolean any(String query, Object... parameters) {
    return !table(query, parameters).isEmpty();
  }

  private List<SequencedMap<String, @Nullable Object>> table(String query, Object[] parameters) {
    return call(
        _ -> {
          try (var statement = prepare(query, parameters);
              var result = statement.executeQuery()) {
            var columns = result.getMetaData();
            var rows = new ArrayList<SequencedMap<String, @Nullable Object>>();
            while (result.next()) {
              var row = new LinkedHashMap<String, @Nullable Object>();
              for (int i = 1; i <= columns.getColumnCount(); i++) {
                row.put(
                    columns.getColumnLabel(i),
                    result.getObject(i) instanceof Boolean flag ? flag : result.getString(i));
              }
              rows.add(row);
            }
            return rows;
          }
        });
  }

  public void execute(String sql) {
    call(
        _ -> {
          try (var statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            return statement.execute(sql);
          }
        });
  }

  /** Runs a statement whose parameters may be secret. A syntax error would quote them. */
  public void execute(String sql, List<String> parameters) {
    try (var statement = prepare(sql, parameters.toArray())) {
      statement.execute();
    } catch (SQLException e) {
      throw errors.ofSecretStatement(e, parameters);
    }
  }

  private PreparedStatement prepare(String sql, Object[] parameters) throws SQLException {
    var statement = connection.prepareStatement(sql);
    for (int i = 0; i < parameters.length; i++) {
      statement.setObject(
          i + 1,
          parameters[i] instanceof List<?> list ? list.toArray(String[]::new) : parameters[i]);
    }
    return statement;
  }

  /** An identifier, quoted by the driver. */
  public String name(String identifier) {
    return call(
        _ -> {
          if (connection instanceof PGConnection postgres) {
            return postgres.escapeIdentifier(identifier);
          }
          return org.mariadb.jdbc.Driver.enquoteIdentifier(identifier, true);
        });
  }

  /**
   * A string constant, quoted by the driver, for PostgreSQL's statements that take no parameter.
   */
  public String literal(String text) {
    return call(_ -> "'" + connection.unwrap(PGConnection.class).escapeLiteral(text) + "'");
  }

  /** Breaks the connection, from another thread, whatever it is doing. */
  void abort() {
    call(
        _ -> {
          connection.abort(Thread::startVirtualThread);
          return connection;
        });
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException alreadyBroken) {
      // The server rolls back whatever was unfinished, and nothing is left to release.
    }
  }
}
