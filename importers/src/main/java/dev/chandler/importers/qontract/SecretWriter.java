package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.Remark;
import dev.chandler.manifests.secret.SecretKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** An object that can write some keys of an old Secret. */
final class SecretWriter {
  private final OldSecret secret;
  private final PlannedObject object;
  private final SecretKeys own;

  /** For each of the old pipeline's keys, the template that makes it of the object's own. */
  private final Map<String, String> outputs = new LinkedHashMap<>();

  private final List<String> keys = new ArrayList<>();
  private final Map<String, String> templates = new LinkedHashMap<>();
  private Optional<String> password = Optional.empty();

  SecretWriter(OldSecret secret, PlannedObject object, SecretKeys own) {
    this.secret = secret;
    this.object = object;
    this.own = own;
  }

  /** Offers keys that have the same names in Chandler and in the old pipeline. */
  SecretWriter write(List<String> same) {
    same.forEach(key -> write(key, "{{ " + key + " }}"));
    return this;
  }

  SecretWriter write(String key, String template) {
    outputs.put(key, template);
    return this;
  }

  /** Offers the key from which the object also reads its password. */
  void writePassword(String key) {
    password = Optional.of(key);
    write(List.of(key));
  }

  /**
   * Offers a key that the tree names. The old pipeline mangles some keys and apps read the mangled
   * spelling, so it is kept beside the key as written.
   */
  void writeAsNamed(String key, Field origin, String template) {
    if (secret.has(key)) {
      origin.fail("the Secret already has a key " + key);
    }
    write(key, template);
    if (key.contains("__") || key.contains("qrtf")) {
      origin.remark(
          Remark.Kind.CHANGE,
          "the old pipeline cut or dropped this key; the Secret gains it as it is written");
    } else if (key.startsWith("db") && key.contains("db_")) {
      var mangled = key.replace("db_", "db.");
      write(mangled, template);
      origin.remark(
          Remark.Kind.CHANGE,
          "the old pipeline wrote this key as " + mangled + "; the Secret gets both spellings");
    }
  }

  /**
   * Adds a key of the object's to a Secret of which Chandler can make no other. An object that
   * wrote nothing would not annotate the Secret, and the old pipeline would delete it.
   */
  void gain(String key) {
    if (!secret.isFormatted()) {
      write(List.of(key));
      object.main().origin().remark(Remark.Kind.CHANGE, "its Secret gains the key " + key);
    }
  }

  Set<String> offered() {
    return outputs.keySet();
  }

  /**
   * Assigns the key to this object if the object can make its value, and returns whether it can.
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
      templates.put(key, text);
    }
    keys.add(key);
    return true;
  }

  boolean isActive() {
    return !keys.isEmpty();
  }

  /**
   * Gives the object its {@code spec.secret}, and a Secret for a password that is not among its
   * keys.
   */
  void finish(Entry entry, Map<String, String> annotations, Field origin) {
    if (isActive()) {
      object.set("secret.name", entry.secretName(), entry.own().get("output_resource_name"));
      object.set("secret.adopt", true, origin);
      object.set("secret.keys", keys, origin);
      if (!templates.isEmpty()) {
        object.set("secret.template", templates, origin);
      }
      object.set("secret.annotations", annotations, entry.own().get("annotations"));
    }
    password
        .filter(it -> !keys.contains(it))
        .ifPresent(
            key -> {
              var name = object.name() + "-" + entry.provider() + "-password";
              object.set("passwordSecret", name, origin);
              origin.remark(
                  Remark.Kind.TASK,
                  ("leaves %s out of the Secret. Create Secret %s with the key password, from the old state's output"
                          + " %s-%s__%s, before the entry leaves the tree")
                      .formatted(
                          key, name, entry.identifier(), entry.provider(), key.replace('.', '_')));
            });
  }
}
