package dev.chandler.sdk;

import java.util.List;
import java.util.stream.Stream;

/**
 * A validation's answer.
 *
 * @param code the HTTP status that the sender gets
 * @param message why the request is denied; empty if it is approved
 * @param warnings shown to the sender whether or not the request is approved. Keep each under 120
 *     characters.
 */
public record Verdict(int code, String message, List<String> warnings) {
  private static final int OK = 200;
  private static final int UNPROCESSABLE = 422;
  private static final Verdict APPROVED = new Verdict(OK, "", List.of());

  public Verdict {
    if (code != OK && (code < 400 || code > 599)) {
      throw new IllegalArgumentException("A denial's code must be from 400 to 599, but is " + code);
    }
    warnings = List.copyOf(warnings);
  }

  /** Returns an approval. The request is allowed unless another validation denies it. */
  public static Verdict approve() {
    return APPROVED;
  }

  /** Returns a denial with HTTP status 422. */
  public static Verdict deny(String message) {
    return deny(UNPROCESSABLE, message);
  }

  /** Returns a denial with an HTTP status from 400 to 599. */
  public static Verdict deny(int code, String message) {
    if (code == OK) {
      throw new IllegalArgumentException("A denial's code must be from 400 to 599, but is " + code);
    }
    return new Verdict(code, message, List.of());
  }

  /** Returns a copy of this verdict with one more warning. */
  public Verdict withWarning(String warning) {
    return new Verdict(
        code, message, Stream.concat(warnings.stream(), Stream.of(warning)).toList());
  }

  /** Returns whether this verdict is an approval. */
  public boolean isAllowed() {
    return code == OK;
  }
}
