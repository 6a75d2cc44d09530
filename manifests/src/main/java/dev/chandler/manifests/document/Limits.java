package dev.chandler.manifests.document;

/** Input past these is refused at once. */
public final class Limits {
  public static final int FILE_BYTES = 8 << 20;
  static final int DEPTH = 64;

  /**
   * The values that aliases may add to one document. A few lines can otherwise stand for billions.
   */
  static final int ALIASED_VALUES = 100_000;

  static final String TOO_DEEP = "is nested more than " + DEPTH + " levels deep";

  private Limits() {}
}
