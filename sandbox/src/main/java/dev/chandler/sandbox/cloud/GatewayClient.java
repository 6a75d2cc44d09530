package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.UUID;

/** Makes a running gateway's cloud awkward. What is set lasts until the gateway restarts. */
public record GatewayClient(URI address) {
  /** A fault that is in force until it is closed. */
  public record Injected(GatewayClient gateway, String path) implements AutoCloseable {
    /** How many calls it has hit. A held call counts while it is held. */
    public int hits() throws IOException {
      return Integer.parseInt(gateway.call("GET", path, ""));
    }

    @Override
    public void close() throws IOException {
      gateway.call("DELETE", path, "");
    }
  }

  public boolean isUp() throws IOException {
    return call("GET", "health", "").equals("ok");
  }

  /** Makes changes to roles take this long to reach STS and the other services. */
  public void lagIam(Duration lag) throws IOException {
    call("PUT", "iam-lag", lag.toString());
  }

  public Injected inject(Fault fault) throws IOException {
    var path = "faults/" + UUID.randomUUID();
    call("PUT", path, new ObjectMapper().writeValueAsString(fault));
    return new Injected(this, path);
  }

  private String call(String method, String path, String body) throws IOException {
    var connection =
        (HttpURLConnection)
            address.resolve(Controls.ROOT + path).toURL().openConnection(Proxy.NO_PROXY);
    connection.setReadTimeout(30_000);
    connection.setRequestMethod(method);
    if (!body.isEmpty()) {
      connection.setDoOutput(true);
      connection.getOutputStream().write(body.getBytes(UTF_8));
    }
    try (var in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
