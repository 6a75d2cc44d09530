package dev.chandler.cli.move;

import dev.chandler.api.CleanupRequest;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code chandler forget}. */
@Command(
    name = "forget",
    description =
        "Drops the record of a retained resource, with its state and password, and takes Chandler's tags off the resource so that it can be adopted again. It also frees a name that an object has moved from.")
public final class ForgetCommand implements Callable<Integer> {
  @Mixin CleanupOptions cleanup = new CleanupOptions();

  @Override
  public Integer call() {
    return cleanup.send(CleanupRequest.Operation.Forget, Map.of());
  }
}
