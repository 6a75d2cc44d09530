package dev.chandler.sandbox.cloud;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Operation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Logs one JSON line for each cloud call. Request and reply bodies are never logged. */
public final class CallLog {
  /** The status that is logged when the connection was closed without a reply. */
  static final int NO_REPLY = 0;

  private final Path file;
  private final InstantSource clock;

  CallLog(Path folder, InstantSource clock) throws IOException {
    this.file = fileIn(folder);
    this.clock = clock;
    append("");
  }

  public static Path fileIn(Path folder) {
    return folder.resolve("calls.jsonl");
  }

  /**
   * Adds a line.
   *
   * @param key the id of the signing access key, valid or not; empty for an unsigned request
   * @param session the role session name that the call requests; empty if it requests none
   */
  void record(Operation operation, @Nullable Caller caller, String key, String session, int status)
      throws IOException {
    var line =
        JsonNodeFactory.instance
            .objectNode()
            .put("time", clock.instant().truncatedTo(ChronoUnit.MILLIS).toString())
            .put("service", operation.service())
            .put("action", operation.action())
            .put("write", operation.isWrite())
            .put("resource", operation.resource())
            .put("caller", caller == null ? "" : caller.arn())
            .put("key", key)
            .put("status", status);
    if (!session.isEmpty()) {
      line.put("session", session);
    }
    append(line + "\n");
  }

  private synchronized void append(String text) throws IOException {
    Files.writeString(file, text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }
}
