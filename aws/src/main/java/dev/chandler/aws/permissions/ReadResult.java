package dev.chandler.aws.permissions;

/** How a read of AWS ended. */
public sealed interface ReadResult<T> {
  /** The resource exists. */
  record Found<T>(T value) implements ReadResult<T> {}

  /** AWS says that the resource does not exist. */
  record Absent<T>() implements ReadResult<T> {}

  /**
   * The read failed, so nothing is known about the resource.
   *
   * @param denied whether AWS answered, and refused the caller
   */
  record Unknown<T>(String why, boolean denied) implements ReadResult<T> {}
}
