package dev.chandler.sandbox.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Reads a sandbox's log of cloud calls. */
public record CallLogReader(Path file) {
  /** The calls so far whose resource contains this text. */
  public List<JsonNode> calls(String resource) {
    try (var lines = Files.lines(file)) {
      return lines
          .filter(line -> line.endsWith("}") && line.contains(resource))
          .map(Json::read)
          .filter(it -> it.path("resource").asText().contains(resource))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The actions of those calls that are writes, refused or not. */
  public List<String> writes(String resource) {
    return calls(resource).stream()
        .filter(it -> it.path("write").asBoolean())
        .map(it -> it.path("action").asText())
        .toList();
  }
}
