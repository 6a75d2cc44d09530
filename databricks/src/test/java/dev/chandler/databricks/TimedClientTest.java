package dev.chandler.databricks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.databricks.sdk.core.commons.CommonsHttpClient;
import com.databricks.sdk.core.http.Request;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class TimedClientTest {
  @Test
  void aCallThatGetsNoAnswerEndsAtItsDeadlineAndClosesItsConnection() throws IOException {
    try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var client = new TimedClient(new CommonsHttpClient.Builder().build(), Duration.ofSeconds(3));
      var request = new Request("GET", "http://127.0.0.1:" + server.getLocalPort() + "/catalogs");

      assertThatThrownBy(() -> client.execute(request))
          .hasMessage("GET /catalogs passed its deadline of 3 s");
      try (var connection = server.accept()) {
        assertThat(connection.getInputStream().readAllBytes())
            .asString(UTF_8)
            .startsWith("GET /catalogs");
      }
    }
  }
}
