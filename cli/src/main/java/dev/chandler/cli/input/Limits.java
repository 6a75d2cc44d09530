package dev.chandler.cli.input;

/** Input past these is refused at once. */
final class Limits {
  static final int FILE_BYTES = 8 << 20;
  static final int DEPTH = 64;

  /**
   * The values that aliases may add to one document. A few lines can otherwise stand for billions.
   */
  static final int ALIASED_VALUES = 100_000;

  static final String TOO_DEEP = "is nested more than " + DEPTH + " levels deep";

  private Limits() {}
}
