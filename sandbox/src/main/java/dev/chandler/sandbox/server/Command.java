package dev.chandler.sandbox.server;

import java.util.List;
import java.util.Map;

/**
 * A process to run in the server's folder. It must stay in the foreground.
 *
 * @param arguments the command line; any local user can read it, so it must hold no secret
 * @param stopSignal the signal that stops the process without losing data, as {@code kill -s} names
 *     it
 */
public record Command(List<String> arguments, Map<String, String> environment, String stopSignal) {
  public Command(List<String> arguments) {
    this(arguments, Map.of(), "TERM");
  }
}
