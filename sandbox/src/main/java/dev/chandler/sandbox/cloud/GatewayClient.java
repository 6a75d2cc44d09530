package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/**
 * A client for the gateway's control API, which injects faults and delays into the emulated cloud.
 * Each setting lasts until the gateway restarts.
 */
public record GatewayClient(URI address) {
  /** An injected fault, which stays active until this handle is closed. */
  public record Injected(GatewayClient gateway, String path) implements AutoCloseable {
    /** Returns how many calls the fault has affected, including calls that it still holds. */
    public int hits() throws IOException {
      return Integer.parseInt(gateway.call("GET", path, ""));
    }

    @Override
    public void close() throws IOException {
      gateway.call("DELETE", path, "");
    }
  }

  /** A limit on the length of new sessions, which applies until this handle is closed. */
  public record Shortened(GatewayClient gateway, String path) implements AutoCloseable {
    @Override
    public void close() throws IOException {
      gateway.call("DELETE", path, "");
    }
  }

  /** The value of {@code AWS_CONTAINER_CREDENTIALS_FULL_URI} for Pod Identity. */
  public URI podIdentityAgent() {
    return address.resolve(PodIdentityAgent.PATH);
  }

  public boolean isUp() throws IOException {
    return call("GET", "health", "").equals("ok");
  }

  /** Makes changes to roles take this long to reach STS and the other services. */
  public void lagIam(Duration lag) throws IOException {
    call("PUT", "iam-lag", lag.toString());
  }

  /** Makes each change in every Databricks account take up to this long to have its effect. */
  public void lagDatabricks(Duration most) throws IOException {
    call("PUT", "databricks-lag", most.toString());
  }

  /** Sets the same delay as {@link #lagDatabricks(Duration)}, but for one account only. */
  public void lagDatabricks(String accountName, Duration most) throws IOException {
    call("PUT", "databricks-account-lag/" + accountName, most.toString());
  }

  /** Creates a Databricks account if it is absent, and returns the data of a Secret for it. */
  public Map<String, String> databricksAccount(String name) throws IOException {
    var content =
        new ObjectMapper()
            .readValue(
                call("PUT", "databricks-accounts/" + name, ""),
                new TypeReference<TreeMap<String, String>>() {});
    content.put("endpoint", address.resolve(GatewayDatabricks.ROOT).toString());
    return content;
  }

  /**
   * Limits the length of the sessions that STS and the Pod Identity agent grant for the matching
   * roles. The length is rounded down to whole seconds.
   */
  public Shortened shortenSessions(String roleArnContaining, Duration length) throws IOException {
    var path = "session-limits/" + UUID.randomUUID();
    var limit = new Sessions.Limit(roleArnContaining, length.toSeconds());
    call("PUT", path, new ObjectMapper().writeValueAsString(limit));
    return new Shortened(this, path);
  }

  /** Expires every existing session of the matching roles. Sessions granted later still work. */
  public void expireSessions(String roleArnContaining) throws IOException {
    call("POST", "expired-sessions", roleArnContaining);
  }

  /**
   * Triggers something that AWS would do on its own schedule. For example, {@code "rds",
   * "maintain", NAME} runs an instance's maintenance window.
   */
  public String control(String service, String command, String... arguments) throws IOException {
    return call(
        "POST",
        "services/" + service + "/" + String.join("/", Lists.asList(command, arguments)),
        "");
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
    if (connection.getResponseCode() >= HttpURLConnection.HTTP_BAD_REQUEST) {
      try (var words = connection.getErrorStream()) {
        throw new IOException(
            words == null
                ? "The gateway answered " + connection.getResponseCode() + " to " + path
                : new String(words.readAllBytes(), UTF_8));
      }
    }
    try (var in = connection.getInputStream()) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
