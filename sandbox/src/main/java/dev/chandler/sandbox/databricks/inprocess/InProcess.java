package dev.chandler.sandbox.databricks.inprocess;

import com.databricks.sdk.AccountClient;
import com.databricks.sdk.core.DatabricksConfig;
import com.databricks.sdk.core.http.HttpClient;
import com.databricks.sdk.core.http.Request;
import com.databricks.sdk.core.http.Response;
import com.google.common.collect.Maps;
import dev.chandler.sandbox.databricks.Simulator;
import java.util.List;
import java.util.Map;

/** Takes the Databricks SDK's requests straight to a simulator. */
public record InProcess(Simulator simulator) implements HttpClient {
  /** Returns a client that acts as the administrator of one of the simulator's accounts. */
  public AccountClient accountClient(String name) {
    return accountClient(this, simulator.account(name));
  }

  /** Returns a client that uses the credentials in an account's Secret. */
  public static AccountClient accountClient(HttpClient http, Map<String, String> secret) {
    return new AccountClient(
        new DatabricksConfig()
            .setHttpClient(http)
            .setHost("https://accounts.cloud.databricks.com")
            .setAuthType("oauth-m2m")
            .setAccountId(secret.get("account_id"))
            .setClientId(secret.get("client_id"))
            .setClientSecret(secret.get("client_secret")));
  }

  @Override
  public Response execute(Request request) {
    var uri = request.getUri();
    var target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
    var body = request.isBodyString() ? request.getBodyString() : "";
    var reply =
        simulator.handle(
            new dev.chandler.sandbox.databricks.Request(
                request.getMethod(), uri.getHost(), target, request.getHeaders(), body));
    return new Response(
        request, reply.status(), "", Maps.transformValues(reply.headers(), List::of), reply.body());
  }
}
