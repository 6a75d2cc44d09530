package dev.chandler.sandbox.api;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * A service's API, as AWS's published model describes it.
 *
 * <p>Inputs and results are trees keyed by the model's member names, such as {@code ClusterArn}.
 * Timestamps are ISO 8601 text, and blobs are Base64.
 */
public final class Api {
  private final Supplier<JsonNode> model;

  /**
   * Creates the API. The model is read lazily, because most sandboxes never use most services.
   *
   * @param service botocore's name for the service
   */
  public Api(Path tools, String service) {
    model = Suppliers.memoize(() -> Models.read(tools, service));
  }

  private Protocol protocol() {
    var name = model.get().at("/metadata/protocol").asText();
    return switch (name) {
      case "query" -> new QueryProtocol(model.get());
      case "rest-json" -> new RestJsonProtocol(model.get());
      default -> throw new IllegalStateException("The sandbox does not speak " + name);
    };
  }

  /**
   * Returns the request's action, or {@code Unknown} if the model has no such action. Never throws
   * for a bad request.
   */
  public String action(Request request) {
    try {
      return protocol().action(request).orElse("Unknown");
    } catch (IllegalArgumentException badlyEncoded) {
      return "Unknown";
    }
  }

  /**
   * Returns the request's input without validating it, or an empty object if it is unreadable.
   * Never throws for a bad request.
   */
  public ObjectNode peek(Request request) {
    try {
      return read(request, action(request));
    } catch (Refused | IllegalArgumentException unreadable) {
      return Trees.object();
    }
  }

  /**
   * Returns the request's validated input. Members that were not sent are absent.
   *
   * @throws Refused if the input violates the model's constraints
   */
  public ObjectNode input(Request request) {
    var action = action(request);
    var input = read(request, action);
    var violations = Constraints.violatedBy(input, shape(action, "input"));
    if (!violations.isEmpty()) {
      throw protocol().invalid(String.join("; ", violations));
    }
    return input;
  }

  private ObjectNode read(Request request, String action) {
    if (!model.get().path("operations").has(action)) {
      throw new Refused(400, "InvalidAction", "The service has no such action");
    }
    return protocol().read(request, action, shape(action, "input"));
  }

  /**
   * Builds a successful reply. Member names are matched ignoring case. Nulls and members that the
   * model's output lacks are left out, so a stored record may hold more than the reply shows.
   *
   * @param result a tree, a map or a record
   */
  public Reply reply(String action, Object result) {
    return protocol().write(action, shape(action, "output"), Trees.of(result));
  }

  /**
   * Builds one of the model's errors, with the HTTP status and error code that the model gives it.
   *
   * @param shape the error's name in the model, such as {@code DBInstanceNotFoundFault}
   */
  public Refused error(String shape, String message) {
    var definition = model.get().path("shapes").path(shape);
    checkArgument(definition.path("exception").asBoolean(), "%s is not an error", shape);
    return new Refused(
        definition.at("/error/httpStatusCode").asInt(400),
        definition.at("/error/code").asText(shape),
        message);
  }

  /** Encodes any error as a reply in the service's protocol. */
  public Reply refusal(Refused refused) {
    return protocol().error(refused);
  }

  private Shape shape(String action, String direction) {
    return new Shape(
        model.get().path("shapes"), model.get().path("operations").path(action).path(direction));
  }
}
