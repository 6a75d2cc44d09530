package dev.chandler.aws;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.services.sts.model.StsException;

class AwsTest {
  @Test
  void threadsDoNotGrowWithConnections() throws IOException {
    var refusing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    refusing.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.sendResponseHeaders(403, -1);
          }
        });
    refusing.start();
    try {
      var aws = new Aws(StaticCredentialsProvider.create(AwsBasicCredentials.create("id", "key")));
      var endpoint = "http://127.0.0.1:" + refusing.getAddress().getPort();
      int before = ManagementFactory.getThreadMXBean().getThreadCount();

      for (int region = 0; region < 100; region++) {
        var sts = aws.sts(new Connection("eu-test-" + region, null, endpoint));
        assertThatThrownBy(sts::getCallerIdentity).isInstanceOf(StsException.class);
      }

      assertThat(ManagementFactory.getThreadMXBean().getThreadCount()).isLessThan(before + 50);
    } finally {
      refusing.stop(0);
    }
  }
}
