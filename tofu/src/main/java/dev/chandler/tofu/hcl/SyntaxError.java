package dev.chandler.tofu.hcl;

import dev.chandler.manifests.document.InputError;

/** Text that is not HCL. */
public final class SyntaxError extends RuntimeException {
  static final int MAX_DEPTH = 100;

  private final int line;

  SyntaxError(int line, String message) {
    super(message);
    this.line = line;
  }

  static void checkDepth(int depth, int line) {
    if (depth > MAX_DEPTH) {
      throw new SyntaxError(line, "is nested more than " + MAX_DEPTH + " deep");
    }
  }

  public InputError in(String file) {
    return new InputError(file, line, "", String.valueOf(getMessage()));
  }
}
