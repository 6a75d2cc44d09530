package dev.chandler.sandbox.rds;

import dev.chandler.sandbox.api.Scope;
import java.util.Optional;
import java.util.regex.Pattern;

/** The ARN of an RDS resource. */
record Arn(Scope scope, String type, String name) {
  private static final Pattern FORM = Pattern.compile("arn:aws:rds:([^:]+):(\\d{12}):([^:]+):(.+)");

  static Optional<Arn> parse(String text) {
    var parts = FORM.matcher(text);
    return parts.matches()
        ? Optional.of(
            new Arn(new Scope(parts.group(2), parts.group(1)), parts.group(3), parts.group(4)))
        : Optional.empty();
  }

  /** Returns the name from an ARN in this scope. Any other text is returned unchanged. */
  static String nameIn(Scope scope, String nameOrArn) {
    return parse(nameOrArn).filter(it -> it.scope.equals(scope)).map(Arn::name).orElse(nameOrArn);
  }
}
