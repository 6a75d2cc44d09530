package dev.chandler.importers.terraform;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.ByteStreams;
import dev.chandler.core.CommandFailure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Reads a state file, or the output of {@code show -json}. No error quotes the file's text. */
public final class StateReader {

  private static final int MAX_MIB = 100;
  private static final int MAX_BYTES = MAX_MIB << 20;

  private static final ObjectMapper MAPPER =
      new ObjectMapper(new JsonFactory()).enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private static final String PULL = "Get the state with terraform state pull.";

  private final String name;

  private StateReader(String name) {
    this.name = name;
  }

  public static State read(Path file) throws IOException {
    var reader = new StateReader(file.toString());
    if (Files.isDirectory(file)) {
      throw reader.refusal("is a folder. Name the state file. " + PULL);
    }
    if (Files.isRegularFile(file) && Files.size(file) > MAX_BYTES) {
      throw reader.tooLarge();
    }
    try (var in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    }
  }

  /**
   * Reads a stream.
   *
   * @param name what messages call it
   */
  public static State read(String name, InputStream in) throws IOException {
    var reader = new StateReader(name);
    return reader.stateIn(reader.parse(ByteStreams.limit(in, MAX_BYTES + 1L).readAllBytes()));
  }

  private JsonNode parse(byte[] bytes) throws IOException {
    if (bytes.length > MAX_BYTES) {
      throw tooLarge();
    }
    if (bytes.length > 1 && bytes[0] == 'P' && bytes[1] == 'K') {
      throw refusal("is a saved plan or another zip file, and not a state. " + PULL);
    }
    try {
      return MAPPER.readTree(bytes);
    } catch (StreamConstraintsException _) {
      throw refusal("has a value that is too long, or nested too deeply, for a state");
    } catch (JsonProcessingException e) {
      var line = Optional.ofNullable(e.getLocation()).map(JsonLocation::getLineNr).orElse(1);
      var stoppedAt =
          Optional.ofNullable(e.getLocation()).map(JsonLocation::getByteOffset).orElse(0L);
      // A file that is cut inside a word, such as true, fails on that word and not on its end.
      var isCutInAWord =
          bytes[0] == '{'
              && stoppedAt >= bytes.length - "false".length()
              && bytes[bytes.length - 1] >= 'a'
              && bytes[bytes.length - 1] <= 'z';
      throw refusal(
          isCutInAWord || e.getOriginalMessage().contains("end-of-input")
              ? "is truncated: it ends at line " + line + ", in the middle of its JSON. " + PULL
              : "is not JSON, at line "
                  + line
                  + ". If it is encrypted or compressed, undo that. "
                  + PULL);
    } catch (IOException _) {
      throw refusal("is not text. If it is encrypted or compressed, undo that. " + PULL);
    }
  }

  private State stateIn(JsonNode root) {
    if (root.isMissingNode()) {
      throw refusal("is empty. " + PULL);
    }
    if (root.has("encrypted_data")) {
      throw refusal(
          "is encrypted by OpenTofu. Run tofu show -json where its key is configured, and import that output.");
    }
    if (root.path("sops").isObject()) {
      throw refusal("is encrypted by SOPS. Decrypt it first.");
    }
    if (root.has("planned_values")) {
      throw refusal("is a plan, and not a state. Run show -json with no plan file.");
    }
    if (root.has("format_version")) {
      return State.shown(name, root.path("values").path("root_module"));
    }
    if (root.has("backend")) {
      throw refusal("only says which backend has the state. " + PULL);
    }
    if (!root.path("version").isInt()) {
      throw refusal("is neither a state file nor the output of show -json. " + PULL);
    }
    if (root.path("version").asInt() != 4) {
      throw refusal(
          "has state format "
              + root.path("version").asInt()
              + ", and only format 4 can be read. Terraform 0.12 and later write that, and so does OpenTofu.");
    }
    return State.stored(name, root);
  }

  private CommandFailure tooLarge() {
    return refusal(
        "is larger than "
            + MAX_MIB
            + " MiB. Split it with terraform state mv, and import each part.");
  }

  private CommandFailure refusal(String why) {
    return new CommandFailure(name + " " + why);
  }
}
