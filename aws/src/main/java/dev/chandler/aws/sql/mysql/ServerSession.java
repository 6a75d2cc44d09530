package dev.chandler.aws.sql.mysql;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.chandler.aws.sql.SqlSession;
import java.util.List;

/** A client's connection to the server. */
record ServerSession(
    @JsonProperty("Id") long id,
    @JsonProperty("User") String user,
    @JsonProperty("Command") String command) {

  /**
   * Lists the connections. Reading {@code information_schema.processlist} instead would fail while
   * any client's statement has a character of four bytes, such as an emoji.
   */
  static List<ServerSession> in(SqlSession session) {
    return session.rows(ServerSession.class, "SHOW PROCESSLIST");
  }
}
