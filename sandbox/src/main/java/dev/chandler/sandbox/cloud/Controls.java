package dev.chandler.sandbox.cloud;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.time.Duration;

/** The gateway's own API, under {@code /_sandbox/}. {@link GatewayClient} is its client. */
record Controls(Faults faults, Directory directory) implements HttpHandler {
  static final String ROOT = "/_sandbox/";

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      var request = Request.read(exchange);
      var path = Splitter.on('/').splitToList(request.path().substring(ROOT.length()));
      var answer = "";
      switch (request.method() + " " + path.getFirst()) {
        case "GET health" -> answer = "ok";
        case "PUT iam-lag" -> directory.lagBy(Duration.parse(request.text()));
        case "PUT faults" ->
            faults.add(path.getLast(), new ObjectMapper().readValue(request.text(), Fault.class));
        case "GET faults" -> answer = Integer.toString(faults.hits(path.getLast()));
        case "DELETE faults" -> faults.lift(path.getLast());
        default -> {
          exchange.sendResponseHeaders(404, -1);
          return;
        }
      }
      Reply.of(200, "text/plain", answer).send(exchange);
    }
  }
}
