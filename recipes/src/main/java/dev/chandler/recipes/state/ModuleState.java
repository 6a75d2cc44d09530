package dev.chandler.recipes.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.Reason;
import dev.chandler.tofu.ModuleCall;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The managed resources of one module instance. In a Secret they are a state file, compressed with
 * gzip and then in Base64. OpenTofu never gets that file itself, but one that is built anew from
 * what has been read and checked.
 */
public record ModuleState(List<StateEntry> entries) {

  /**
   * The longest packed state. kubectl copies a Secret into an annotation of at most 256 KiB, and a
   * Ledger of 1 MiB may hold the Secret twice, beside the module and the state itself.
   */
  public static final int MAX_PACKED_KIB = 180;

  private static final int MAX_UNPACKED_MIB = 8;
  private static final String WORD = "[\\p{L}_][\\p{L}\\p{N}_-]*+";
  private static final Pattern BLOCK =
      Pattern.compile(
          "module[.]" + ModuleCall.NAME + "(?:[.]module[.]" + WORD + ")*+(?:[.]" + WORD + "){2}");

  public String pack() {
    var bytes = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(bytes)) {
      out.write(json().getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  /**
   * Reads what {@link #pack} wrote.
   *
   * @throws Failure if it is anything else. The message quotes no attribute.
   */
  public static ModuleState unpack(byte[] packed) {
    if (packed.length > MAX_PACKED_KIB << 10) {
      throw damaged("is larger than " + MAX_PACKED_KIB + " KiB");
    }
    try (var in =
        new GZIPInputStream(new ByteArrayInputStream(Base64.getMimeDecoder().decode(packed)))) {
      var text = in.readNBytes(MAX_UNPACKED_MIB << 20);
      if (in.read() >= 0) {
        throw damaged("is larger than " + MAX_UNPACKED_MIB + " MiB once it is unpacked");
      }
      return of(Json.read(new String(text, UTF_8)));
    } catch (IOException | IllegalArgumentException _) {
      throw damaged("is not a whole state file that has been through gzip and then base64");
    }
  }

  private static ModuleState of(JsonNode root) {
    var entries = new ArrayList<StateEntry>();
    var addresses = new HashSet<String>();
    for (var resource : root.path("resources")) {
      for (var instance : resource.path("instances")) {
        if (resource.path("mode").asText().equals("managed")) {
          entries.add(entryOf(resource, instance));
          if (!addresses.add(entries.getLast().address())) {
            throw damaged("has " + entries.getLast() + " twice");
          }
        }
      }
    }
    if (entries.isEmpty()) {
      throw damaged("has no resources");
    }
    return new ModuleState(entries);
  }

  private static StateEntry entryOf(JsonNode resource, JsonNode instance) {
    var key = instance.path("index_key");
    if (!(instance instanceof ObjectNode fields)
        || !instance.path("attributes").isObject()
        || !(key.isMissingNode() || key.isTextual() || key.isInt())) {
      throw damaged("has a resource with no attributes, or with a key that is not valid");
    }
    var entry =
        new StateEntry(
            resource.path("module").asText(),
            resource.path("type").asText(),
            resource.path("name").asText(),
            StateEntry.sourceOf(resource.path("provider").asText()),
            fields);
    if (!entry.type().matches(WORD)
        || !entry.name().matches(WORD)
        || !entry.module().matches("(?s)module[.]" + ModuleCall.NAME + "([.].*)?")
        || !BLOCK.matcher(ModuleCall.withoutIndexes(entry.address())).matches()) {
      throw damaged("has a resource that is not in module." + ModuleCall.NAME);
    }
    if (instance.has("deposed") || instance.has("status")) {
      throw damaged("has " + entry + " as tainted or being replaced, so it would be destroyed");
    }
    return entry;
  }

  private static Failure damaged(String why) {
    return Failure.permanent(
        Reason.CannotAdopt,
        "The state in spec.stateSecret " + why,
        "Nothing has been touched. Write the Secret again with chandler import terraform.");
  }

  ModuleState withoutDefaultTags(Set<String> wanted) {
    return new ModuleState(entries.stream().map(it -> it.withoutDefaultTags(wanted)).toList());
  }

  /** A state file. Its lineage is its digest, so that a plan's id stands for this very state. */
  String json() {
    var resources = JsonNodeFactory.instance.arrayNode();
    var blocks = new HashMap<List<String>, ArrayNode>();
    for (var entry : entries) {
      blocks
          .computeIfAbsent(
              List.of(entry.module(), entry.type(), entry.name()),
              _ ->
                  resources
                      .addObject()
                      .put("module", entry.module())
                      .put("mode", "managed")
                      .put("type", entry.type())
                      .put("name", entry.name())
                      .put("provider", entry.providerAddress())
                      .putArray("instances"))
          .add(entry.instance());
    }
    var state = JsonNodeFactory.instance.objectNode().put("version", 4).put("serial", 1);
    return state.put("lineage", Json.digest(resources)).set("resources", resources).toString();
  }
}
