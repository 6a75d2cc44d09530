package dev.chandler.cli.comment;

import com.google.common.base.CharMatcher;
import dev.chandler.core.CommandFailure;
import java.util.Map;

/** The environment of a CI job. Messages never quote its values. */
final class JobVariables {
  private final Map<String, String> values;

  JobVariables(Map<String, String> values) {
    this.values = values;
  }

  boolean has(String name) {
    return !values.getOrDefault(name, "").isBlank();
  }

  /** A variable that the service sets in a job for a pull request. */
  String get(String name) {
    return require(name, "Run the job for a pull request or a merge request");
  }

  /** A token, which can be sent in a header. */
  String token(String name, String advice) {
    var token = require(name, advice);
    if (!CharMatcher.inRange('!', '~').matchesAllOf(token)) {
      throw new CommandFailure(name + " has a character that no token has. " + advice);
    }
    return token;
  }

  private String require(String name, String advice) {
    if (!has(name)) {
      throw new CommandFailure("--comment needs the variable " + name + ". " + advice);
    }
    return values.getOrDefault(name, "").strip();
  }
}
