package dev.chandler.core;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/** Ends a command with exit code 1. The message is for the user. */
public final class CommandFailure extends RuntimeException {
  private final List<String> details;

  public CommandFailure(String message) {
    this(message, List.of());
  }

  /** Each detail is printed as one line below the message, even if it holds a line break. */
  public CommandFailure(String message, List<String> details) {
    super(message);
    this.details = List.copyOf(details);
  }

  public List<String> details() {
    return details;
  }

  /**
   * Describes a file error. Java's own messages for these exceptions name the file but not the
   * problem.
   */
  public static String describe(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> e.getMessage() + ": no such file or folder";
      case AccessDeniedException _ -> e.getMessage() + ": permission denied";
      case FileAlreadyExistsException _ -> e.getMessage() + ": exists, and is not a folder";
      default -> String.valueOf(e.getMessage());
    };
  }
}
