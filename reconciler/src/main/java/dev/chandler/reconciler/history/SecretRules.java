package dev.chandler.reconciler.history;

import dev.chandler.core.Action;
import java.util.regex.Pattern;

/** What a history takes for a secret, by its place, its name or its form. */
final class SecretRules {
  private static final String SECRET_WORD =
      "(?i:password|passphrase|token|secret|credentials?|key)";

  /**
   * Paths inside the parts of a spec that Chandler passes on unread, and so may hold a secret: Helm
   * values, a module's inputs and files, a provider's settings, and a Secret's templates and
   * annotations. In other maps, a key's name may show that it does.
   */
  private static final Pattern PATH =
      Pattern.compile(
          "\\.(values|inputs|files|settings|template|secret\\.annotations)\\."
              + "|\\.(tags|overrides|\\w*(?i:parameters|properties))\\..*"
              + SECRET_WORD
              + "$",
          Pattern.DOTALL);

  private static final Pattern NAME = Pattern.compile(SECRET_WORD + "\"?$");
  private static final Pattern ASSIGNMENT = Pattern.compile(SECRET_WORD + " *=");
  private static final Pattern LABEL = Pattern.compile(SECRET_WORD + "(: |\":)");

  /** A password may have a slash that should have been escaped, but a port is no password. */
  private static final Pattern IN_URL =
      Pattern.compile(
          "(://)(?:[^/\\s\":]*:(?!\\d+/)[^\\s\"]{0,4096}|[^/\\s\"]+)(?=@)"
              + "|([?&][\\w-]{0,40}"
              + SECRET_WORD
              + "=)[^&\\s\"]+");

  private SecretRules() {}

  static boolean isSecretInSpec(String path) {
    return PATH.matcher(path).find();
  }

  /** Whether a name, which may be in quotes, ends like that of a secret. */
  static boolean namesSecret(String name) {
    return NAME.matcher(name).find();
  }

  /** Whether a text sets such a name, as a file of properties or a connection string does. */
  static boolean assignsSecret(String text) {
    return ASSIGNMENT.matcher(text).find();
  }

  /** Whether a line of a document has a value after such a name and a colon. */
  static boolean labelsSecret(String line) {
    return LABEL.matcher(line).find();
  }

  /** Masks the login of each URL in a text, and the parameters that are named like secrets. */
  static String withoutLogins(String text) {
    return IN_URL.matcher(text).replaceAll("$1$2" + Action.Difference.MASK);
  }
}
