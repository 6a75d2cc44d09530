package dev.chandler.manifests.document;

/** Limits on the size of input. Input that exceeds them is refused at once. */
public final class Limits {
  public static final int FILE_BYTES = 8 << 20;
  static final int DEPTH = 64;

  /**
   * The most values that YAML aliases may add to one document. Without a limit, a few lines can
   * expand to billions of values.
   */
  static final int ALIASED_VALUES = 100_000;

  static final String TOO_DEEP = "is nested more than " + DEPTH + " levels deep";

  private Limits() {}
}
