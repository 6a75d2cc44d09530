package dev.chandler.sandbox.sns;

import dev.chandler.sandbox.kms.KeyUse;
import dev.chandler.sandbox.wire.Refused;

/** SNS's errors. */
final class SnsErrors {
  private SnsErrors() {}

  static Refused invalid(String what) {
    return new Refused(400, "InvalidParameter", "Invalid parameter: " + what);
  }

  static Refused notFound(String what) {
    return new Refused(404, "NotFound", what + " does not exist");
  }

  /** Gives an error that services share the code that SNS has for it. */
  static Refused translated(Refused refused) {
    return switch (refused.code()) {
      case "AccessDenied" -> refused.as(403, "AuthorizationError");
      case "InvalidParameterValue" -> refused.as(400, "InvalidParameter");
      case KeyUse.DENIED -> refused.as(400, "KMSAccessDenied");
      case KeyUse.NOT_FOUND -> refused.as(400, "KMSNotFound");
      case KeyUse.DISABLED -> refused.as(400, "KMSDisabled");
      case KeyUse.INVALID_STATE -> refused.as(400, "KMSInvalidState");
      default -> refused;
    };
  }
}
