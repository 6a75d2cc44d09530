package dev.chandler.tofu.engine;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.chandler.core.StepContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The folder of one run. It is removed afterwards, unless OpenTofu left state in it that it could
 * not save; the next run of that stage starts from that state.
 */
final class RunFolder implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(RunFolder.class);
  private static final String UNSAVED = "errored.tfstate";

  /**
   * Where the run folders are, and which are in use. A preview may run at the same time as a
   * reconcile.
   */
  record Root(Path folder, Set<Path> inUse) {}

  private final Root root;
  private final Path folder;
  private final List<Path> earlier;

  RunFolder(Root root, StepContext context) throws IOException {
    this.root = root;
    var prefix = context.ledger().address().digest().substring(0, 32) + "-" + context.stage() + ".";
    try (var folders = Files.list(root.folder())) {
      earlier =
          folders
              .filter(
                  each ->
                      each.getFileName().toString().startsWith(prefix)
                          && !root.inUse().contains(each))
              .toList();
    }
    folder = root.folder().resolve(prefix + UUID.randomUUID());
    root.inUse().add(folder);
    Files.createDirectory(folder);
  }

  Path folder() {
    return folder;
  }

  /** The latest of the given state and any that earlier runs could not save. */
  TofuState latest(TofuState stored) throws IOException {
    var latest = stored;
    for (var each : earlier) {
      if (Files.exists(each.resolve(UNSAVED))) {
        try {
          var unsaved = TofuState.of(Files.readString(each.resolve(UNSAVED)));
          latest = unsaved.isLaterThan(latest) ? unsaved : latest;
        } catch (IllegalArgumentException cutShort) {
          // The run was killed while writing this file. Lookups find the resources that it created.
        }
      }
    }
    return latest;
  }

  /** Call once the result of {@link #latest} is in the Ledger. */
  void forgetEarlier() {
    earlier.forEach(RunFolder::delete);
  }

  @Override
  public void close() {
    if (!Files.exists(folder.resolve(UNSAVED))) {
      delete(folder);
    }
    root.inUse().remove(folder);
  }

  private static void delete(Path path) {
    try {
      MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LOG.warn("Could not remove {}: {}", path, e.toString());
    }
  }
}
