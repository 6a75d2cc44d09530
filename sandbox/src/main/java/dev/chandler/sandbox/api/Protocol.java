package dev.chandler.sandbox.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import dev.chandler.sandbox.wire.Request;
import java.util.Optional;

/** The wire format of a service's calls. JSON trees are keyed by the model's member names. */
sealed interface Protocol permits QueryProtocol, RestJsonProtocol {
  Optional<String> action(Request request);

  /**
   * Decodes a request's input without validating it. A value that does not fit the shape is passed
   * on or left out.
   */
  ObjectNode read(Request request, String action, Shape input);

  Reply write(String action, Shape output, JsonNode result);

  Reply error(Refused refused);

  /** The error for input that the model forbids. */
  Refused invalid(String message);
}
