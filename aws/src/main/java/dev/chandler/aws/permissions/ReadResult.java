package dev.chandler.aws.permissions;

/** How a read of AWS ended. */
public sealed interface ReadResult<T> {
  /** It is there. */
  record Found<T>(T value) implements ReadResult<T> {}

  /** AWS says that there is no such thing. */
  record Absent<T>() implements ReadResult<T> {}

  /**
   * It says nothing of the thing that was asked about.
   *
   * @param denied whether AWS answered, and refused the caller
   */
  record Unknown<T>(String why, boolean denied) implements ReadResult<T> {}
}
