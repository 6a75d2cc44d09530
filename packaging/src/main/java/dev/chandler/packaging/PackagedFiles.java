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
   * A file, or all that a folder holds, by the paths that they have once it is at {@code place}.
   */
  static SortedMap<String, Path> of(Path source, String place) throws IOException {
    var files = new TreeMap<String, Path>();
    try (var all = Files.walk(source)) {
      all.filter(Files::isRegularFile)
          .forEach(it -> files.put(Path.of(place).resolve(source.relativize(it)).toString(), it));
    }
    return files;
  }

  /** In octal, whatever this machine's umask. */
  static String mode(Path file) {
    return Files.isExecutable(file) ? "755" : "644";
  }
}
