package dev.chandler.sandbox.msk;

import dev.chandler.sandbox.api.Scope;
import java.util.UUID;

/** Validates the names of clusters and configurations, and builds their ARNs. */
final class Names {
  private Names() {}

  /** Returns a unique ARN, which differs from that of any earlier resource with the same name. */
  static String newArn(Scope scope, String type, String name) {
    Errors.require(
        name.matches("[0-9A-Za-z][0-9A-Za-z-]*"),
        "The name must start with a letter or digit, and hold only letters, digits and hyphens.");
    return scope.arn("kafka", type + "/" + name + "/" + UUID.randomUUID() + "-1");
  }
}
