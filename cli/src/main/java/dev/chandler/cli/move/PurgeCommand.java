package dev.chandler.cli.move;

import dev.chandler.api.CleanupRequest;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code chandler purge}. */
@Command(
    name = "purge",
    description =
        "Destroys a retained resource, and drops its record. It first shows a plan, which you must approve.")
public final class PurgeCommand implements Callable<Integer> {
  @Mixin CleanupOptions cleanup = new CleanupOptions();

  @Option(names = "--force-destroy", description = "Destroys it even if it is not empty.")
  boolean forceDestroy;

  @Option(
      names = "--no-deletion-protection",
      description = "Lifts a Database's deletion protection.")
  boolean unprotected;

  @Option(names = "--no-final-snapshot", description = "Leaves no final snapshot.")
  boolean withoutSnapshot;

  @Override
  public Integer call() {
    var fields = new TreeMap<String, Boolean>();
    if (forceDestroy) {
      fields.put("forceDestroy", true);
    }
    if (unprotected) {
      fields.put("deletionProtection", false);
    }
    if (withoutSnapshot) {
      fields.put("finalSnapshot", false);
    }
    return cleanup.send(CleanupRequest.Operation.Purge, fields);
  }
}
