package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.io.ByteSource;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.api.Store;
import dev.chandler.sandbox.databricks.AwsView;
import dev.chandler.sandbox.databricks.Response;
import dev.chandler.sandbox.databricks.Simulator;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;

/**
 * Serves the Databricks simulator at {@code /databricks/HOST/PATH}, and saves its accounts to disk.
 */
final class GatewayDatabricks {
  static final String ROOT = "/databricks";

  private static final Scope EVERYWHERE = new Scope("", "");
  private static final long SEED = 1;

  private final Simulator simulator;
  private final Store<ObjectNode> store;

  GatewayDatabricks(Path folder, Keys keys, AwsView aws, InstantSource clock) {
    simulator = new Simulator(keys.sandboxSecret(), aws, clock);
    store = new Store<>(folder.resolve("databricks"), ObjectNode.class);
    store.everywhere().forEach(it -> simulator.restore(it.name(), it.value()));
  }

  /**
   * Returns whether a request is for Databricks. A request with an AWS signature is not: it is for
   * an S3 bucket that happens to be named "databricks".
   */
  static boolean serves(Request request) {
    return request.target().startsWith(ROOT + "/") && Signature.of(request).isEmpty();
  }

  /**
   * Describes a request for the call log and for faults. The resource starts with the account's
   * name, so that a fault can target one account.
   */
  Operation operation(Request request) {
    var subject = simulator.subjectOf(inward(request));
    return new Operation(
        "databricks", subject.action(), subject.action(), subject.account() + "/" + subject.name());
  }

  Reply answer(Operation operation, Request request) {
    var inward = inward(request);
    var account = simulator.subjectOf(inward).account();
    var reply = outward(simulator.handle(inward));
    if (reply.succeeded() && operation.isWrite()) {
      save(account);
    }
    return reply;
  }

  /** Converts an injected fault to the error that Databricks would return. */
  static Reply refusal(Refused refused) {
    return outward(
        switch (refused.code()) {
          case "Throttling" -> Response.throttled();
          case "AccessDenied" -> Response.error(403, "PERMISSION_DENIED", refused.words());
          default ->
              Response.error(
                  refused.status(),
                  refused.status() < 500 ? "BAD_REQUEST" : "INTERNAL_ERROR",
                  refused.words());
        });
  }

  Map<String, String> account(String name) {
    var client = simulator.account(name);
    save(name);
    return client;
  }

  void lag(Duration most) {
    simulator.lag(most, SEED);
  }

  void lag(String account, Duration most) {
    simulator.lag(account, most, SEED);
  }

  /** Saves an account. The lock ensures that an older snapshot never replaces a newer one. */
  private synchronized void save(String account) {
    store.put(EVERYWHERE, account, simulator.snapshot(account));
  }

  private static dev.chandler.sandbox.databricks.Request inward(Request request) {
    var parts =
        Splitter.on('/').limit(2).splitToList(request.target().substring(ROOT.length() + 1));
    return new dev.chandler.sandbox.databricks.Request(
        request.method(),
        parts.getFirst(),
        parts.size() == 1 ? "/" : "/" + parts.getLast(),
        request.headers(),
        request.text());
  }

  private static Reply outward(Response response) {
    return new Reply(
        response.status(),
        Maps.transformValues(response.headers(), List::of),
        ByteSource.wrap(response.body().getBytes(UTF_8)));
  }
}
