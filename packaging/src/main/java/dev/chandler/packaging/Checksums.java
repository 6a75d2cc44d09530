package dev.chandler.packaging;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** SHA-256, and the list that {@code sha256sum --check} reads. */
final class Checksums {
  private Checksums() {}

  static String of(Path file) throws IOException {
    return MoreFiles.asByteSource(file).hash(Hashing.sha256()).toString();
  }

  /**
   * Writes {@code SHA256SUMS} into a folder, for the given files and for every file in the given
   * subfolders.
   */
  static Path write(Path folder, List<Path> packages) throws IOException {
    var lines = new StringBuilder();
    for (var each : packages) {
      for (var file : PackagedFiles.of(each, folder.relativize(each).toString()).entrySet()) {
        lines.append(of(file.getValue())).append("  ").append(file.getKey()).append('\n');
      }
    }
    return Files.writeString(folder.resolve("SHA256SUMS"), lines);
  }
}
