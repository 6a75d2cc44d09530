package dev.chandler.aws.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.DatabaseSpec.Engine;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlErrorsTest {
  private final SqlServer server =
      new SqlServer("Database pg", Engine.postgres, "host", 1, "", null, false, "", "", 1, null);
  private final SqlErrors errors = new SqlErrors(server, server.login("a", "admin", "password"));

  @ParameterizedTest
  @CsvSource({"42P01, 0", "3F000, 0", "42704, 0", "42S02, 1146", "42000, 1305"})
  void anUnknownObjectIsRetriedOnlyIfItHadJustBeenListed(String state, int code) {
    var error = new SQLException("it does not exist", state, code);

    assertThat(errors.ofStatementOnListed(error).isTemporary()).isTrue();
    assertThat(errors.ofStatement(error).isTemporary()).isFalse();
  }

  @Test
  void aMissingPermissionOnAListedObjectIsNotRetried() {
    assertThat(errors.ofStatementOnListed(new SQLException("denied", "42501")).isTemporary())
        .isFalse();
  }
}
