package dev.chandler.bench.preview;

import dev.chandler.aws.sql.SqlLogin;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Runs statements with one login. */
record Sql(SqlLogin login) {
  /** Returns the first column of each row, and nothing for a statement that gives no rows. */
  List<String> run(String text) {
    var rows = new ArrayList<String>();
    try (var connection = login.connect();
        var statement = connection.createStatement()) {
      if (statement.execute(text)) {
        try (var result = statement.getResultSet()) {
          while (result.next()) {
            rows.add(result.getString(1));
          }
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException(login + " could not run: " + text, e);
    }
    return rows;
  }
}
