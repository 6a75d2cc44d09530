package dev.chandler.cli.options;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** Ends a command with exit code 1. The message is for the user. */
public final class CommandFailure extends RuntimeException {
  public CommandFailure(String message) {
    super(message);
  }

  /** Java's messages for these name the file but not the trouble. */
  public static String describe(IOException e) {
    return switch (e) {
      case NoSuchFileException _ -> e.getMessage() + ": no such file or folder";
      case AccessDeniedException _ -> e.getMessage() + ": permission denied";
      case FileAlreadyExistsException _ -> e.getMessage() + ": exists, and is not a folder";
      default -> String.valueOf(e.getMessage());
    };
  }
}
