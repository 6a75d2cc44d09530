package dev.chandler.importers.qontract;

import com.google.common.collect.Maps;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The Secret that the old pipeline wrote. Each object writes only its own keys among those that the
 * Secret had, so several objects can share the Secret, and all other keys stay as they are.
 */
final class OldSecret {
  /**
   * The annotation that names a Secret's owner. The old pipeline deletes every Secret that names it
   * as the owner and has no entry.
   */
  private static final String OWNER = "qontract.integration";

  private final Entry entry;
  private final List<Writer> writers = new ArrayList<>();

  /**
   * An object that can write some of the keys.
   *
   * @param outputs the object's own name for each of the old pipeline's keys
   */
  private record Writer(
      ManifestBuilder draft,
      SecretKeys own,
      Map<String, String> outputs,
      List<String> keys,
      Map<String, String> template) {
    /**
     * Assigns the key to this object if the object can produce its value, and returns whether it
     * can.
     */
    boolean takes(String key, OutputFormat.Value value) {
      if (!outputs.keySet().containsAll(value.variables())) {
        return false;
      }
      var text = value.template(outputs);
      if (!text.equals("{{ " + key + " }}")) {
        if (own.names().contains(key)) {
          return false;
        }
        template.put(key, text);
      }
      keys.add(key);
      return true;
    }
  }

  OldSecret(Entry entry) {
    this.entry = entry;
  }

  /**
   * Offers an object as the writer of keys that have the same names in Chandler and in the old
   * pipeline.
   */
  void offer(ManifestBuilder draft, SecretKeys own, List<String> keys) {
    offer(draft, own, Maps.toMap(keys, key -> key));
  }

  void offer(ManifestBuilder draft, SecretKeys own, Map<String, String> outputs) {
    writers.add(new Writer(draft, own, outputs, new ArrayList<>(), new LinkedHashMap<>()));
  }

  /** Assigns each key to an object, and sets each object's {@code spec.secret}. */
  void adopt() {
    var format = entry.own().get("output_format");
    var origin = format.isPresent() ? format.get("data") : entry.own().get("identifier");
    OutputFormat.read(format)
        .orElseGet(this::unformatted)
        .forEach(
            (key, value) -> {
              if (writers.stream().noneMatch(writer -> writer.takes(key, value))) {
                origin.omit(
                    "key "
                        + key
                        + " stays in the Secret as it is now, since Chandler cannot make its value, or has a key of that name");
              }
            });
    var annotations = new LinkedHashMap<String, String>();
    entry
        .own()
        .get("annotations")
        .members()
        .forEach((key, value) -> annotations.put(key, value.text().orElse("")));
    annotations.put(OWNER, "chandler");
    var active = writers.stream().filter(it -> !it.keys().isEmpty()).toList();
    for (var writer : active) {
      writer
          .draft()
          .set("secret.name", entry.secretName(), entry.own().get("output_resource_name"));
      writer.draft().set("secret.adopt", true);
      writer.draft().set("secret.keys", writer.keys());
      if (!writer.template().isEmpty()) {
        writer.draft().set("secret.template", writer.template(), origin);
      }
      writer.draft().set("secret.annotations", annotations);
    }
    if (active.isEmpty()) {
      entry.own().get("annotations").omit("Chandler writes no key of this Secret");
      origin.remark(
          Remark.Kind.TASK,
          "Chandler writes no key of this Secret. Keep the old pipeline from deleting it: kubectl annotate secret -n "
              + entry.namespace().name()
              + " "
              + entry.secretName()
              + " "
              + OWNER
              + "-");
    }
  }

  /**
   * Makes the object read its password from a separate Secret, if an output format left the
   * password out of the old Secret.
   */
  void keepPassword(ManifestBuilder draft, String key) {
    if (writers.stream().noneMatch(it -> it.keys().contains(key))) {
      var name = draft.name() + "-" + entry.provider() + "-password";
      draft.set("passwordSecret", name);
      entry
          .own()
          .get("output_format")
          .get("data")
          .remark(
              Remark.Kind.TASK,
              "leaves "
                  + key
                  + " out of the Secret. Create Secret "
                  + name
                  + " with the key password, from the old state's output "
                  + entry.identifier()
                  + "-"
                  + entry.provider()
                  + "__"
                  + key.replace('.', '_')
                  + ", before the entry leaves the tree");
    }
  }

  private Map<String, OutputFormat.Value> unformatted() {
    var values = new LinkedHashMap<String, OutputFormat.Value>();
    writers.forEach(
        writer ->
            writer
                .outputs()
                .keySet()
                .forEach(key -> values.put(key, new OutputFormat.Value("{{ " + key + " }}"))));
    return values;
  }
}
