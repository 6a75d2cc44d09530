package dev.chandler.packaging;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.TreeMap;

/** Where this machine's files go in a package, and with what mode. */
final class PackagedFiles {
  private PackagedFiles() {}

  /**
   * Returns a file, or every file in a folder, keyed by the path that it has once {@code source} is
   * copied to {@code place}.
   */
  static SortedMap<String, Path> of(Path source, String place) throws IOException {
    var files = new TreeMap<String, Path>();
    try (var all = Files.walk(source)) {
      all.filter(Files::isRegularFile)
          .forEach(it -> files.put(Path.of(place).resolve(source.relativize(it)).toString(), it));
    }
    return files;
  }

  /** Returns a file's mode in octal, independent of this machine's umask. */
  static String mode(Path file) {
    return Files.isExecutable(file) ? "755" : "644";
  }
}
