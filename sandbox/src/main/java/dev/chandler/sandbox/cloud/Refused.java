package dev.chandler.sandbox.cloud;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.xml.XmlEscapers;

/** An error, as AWS would give it. */
final class Refused extends RuntimeException {
  private final int status;
  private final String code;

  Refused(int status, String code, String message) {
    super(message, null, false, false);
    this.status = status;
    this.code = code;
  }

  static Refused denied(Caller caller, String action, String resource) {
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

  /** In the form that the call's protocol uses. */
  Reply reply(Request request, Operation operation) {
    var message = String.valueOf(getMessage());
    if (!request.header("x-amz-target").isEmpty()) {
      return Reply.of(
          status,
          "application/x-amz-json-1.1",
          JsonNodeFactory.instance
              .objectNode()
              .put("__type", code)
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
}
