package dev.chandler.sandbox.s3;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;

/** S3's errors that several of its calls share. */
final class S3Errors {
  private S3Errors() {}

  /** Parses a call's body, or throws S3's error for one that is not XML. */
  static Xml parse(Call call) {
    try {
      return Xml.of(call.request().body());
    } catch (IOException e) {
      throw malformed();
    }
  }

  static Refused noSuchBucket() {
    return new Refused(404, "NoSuchBucket", "The specified bucket does not exist");
  }

  static Refused malformed() {
    return new Refused(
        400,
        "MalformedXML",
        "The XML you provided was not well-formed or did not validate against our published schema");
  }

  static Refused invalidRequest(String message) {
    return new Refused(400, "InvalidRequest", message);
  }

  static Refused invalidState(String message) {
    return new Refused(409, "InvalidBucketState", message);
  }

  static Refused invalidArgument(String message) {
    return new Refused(400, "InvalidArgument", message);
  }

  /**
   * Returns the denial of a call that the caller's policies allow, but a bucket's setting blocks.
   */
  static Refused blocked(Call call, String reason) {
    var operation = call.operation();
    return Refused.denied(
        call.caller(),
        operation.permission(),
        "\"" + operation.resource() + "\" because " + reason);
  }
}
