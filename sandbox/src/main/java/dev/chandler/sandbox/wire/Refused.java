package dev.chandler.sandbox.wire;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.xml.XmlEscapers;

/** An error, as AWS would give it. */
public final class Refused extends RuntimeException {
  private final int status;
  private final String code;

  public Refused(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  public static Refused denied(Principal caller, String action, String resource) {
    return new Refused(
        403,
        "AccessDenied",
        "User: "
            + caller.arn()
            + " is not authorized to perform: "
            + action
            + " on resource: "
            + resource);
  }

  /** Returns AccessDenied for a caller that has no access key, and so no ARN to quote. */
  public static Refused denied(String action) {
    return new Refused(403, "AccessDenied", "Not authorized to perform " + action);
  }

  public int status() {
    return status;
  }

  public String code() {
    return code;
  }

  public String words() {
    return String.valueOf(getMessage());
  }

  /** Returns the same error with a service's own status and code. */
  public Refused as(int otherStatus, String otherCode) {
    return new Refused(otherStatus, otherCode, words());
  }

  /** Encodes this error as a reply in the call's protocol. */
  public Reply reply(Request request, Operation operation) {
    var message = words();
    if (!request.header("x-amz-target").isEmpty()) {
      var error = inJson();
      return Reply.of(
          error.status,
          "application/x-amz-json-1.1",
          JsonNodeFactory.instance
              .objectNode()
              .put("__type", error.code)
              .put("message", message)
              .toString());
    }
    var error =
        "<Error><Code>%s</Code><Message>%s</Message></Error>"
            .formatted(code, XmlEscapers.xmlContentEscaper().escape(message));
    return Reply.of(
        status,
        "text/xml",
        operation.service().equals("s3") ? error : "<ErrorResponse>" + error + "</ErrorResponse>");
  }

  /** Translates the common error codes to their names in the JSON protocol. */
  private Refused inJson() {
    return switch (code) {
      case "AccessDenied", "Throttling", "ExpiredToken" -> as(400, code + "Exception");
      case "InvalidClientTokenId" -> as(400, "UnrecognizedClientException");
      case "SignatureDoesNotMatch" -> as(400, "InvalidSignatureException");
      case "InternalError" -> as(500, "InternalFailure");
      default -> this;
    };
  }
}
