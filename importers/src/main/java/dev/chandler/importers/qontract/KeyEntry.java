package dev.chandler.importers.qontract;

import dev.chandler.core.Json;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Remark;
import java.util.List;

/**
 * A {@code kms} entry, and other entries' references to one. AWS chooses a key's id, so the tree
 * does not have it. A made-up ARN lets the translators link objects to the key all the same.
 */
record KeyEntry(Move move) {
  private static final String UNKNOWN = ":key/of-entry-";

  private static final Arguments ARGUMENTS =
      Arguments.of(
          """
          string: description key_usage customer_master_key_spec
          boolean: is_enabled enable_key_rotation
          """);

  void declare() {
    var entry = move.entry();
    var key = declareKey(move.id(), entry.own().get("identifier"));
    key.main().set("tags", entry.tags(), entry.own().get("tags"));
    move.values().get("policy").leaveUnmanaged();
    move.secret().writerOfRecipe(key, "kms-key").gain("arn");
    move.secret().keep(entry.own().get("identifier"), List.of("key_id"));
  }

  /** Declares a key and its alias, which have the same label, and plans the key's Resource. */
  PlannedObject declareKey(String label, Field origin) {
    var key =
        move.declare("aws_kms_key", label, origin)
            .set("arn", arnOf(label))
            .copy(move.values(), ARGUMENTS)
            .byDefault("enable_key_rotation", false);
    move.declare("aws_kms_alias", label, origin)
        .set("name", "alias/" + label)
        .set("target_key_id", arnOf(label));
    return move.plan("Resource", label, key);
  }

  private String arnOf(String label) {
    return move.arn("kms", "").replaceFirst(":$", UNKNOWN) + Json.digest(label);
  }

  /** Sets an attribute from a field that has a key's ARN, or the identifier of its entry. */
  void refer(Declared resource, String attribute, Field key) {
    var text = key.text().orElse("");
    if (text.startsWith("arn:")) {
      resource.set(attribute, text, key);
    } else if (move.inventory().find(move.entry().account(), "kms", text).isPresent()) {
      move.pin("aws_kms_key." + text, key);
      resource.set(attribute, arnOf(text), key);
    } else {
      key.leaveUnmanaged();
    }
  }

  /** An object that could not be linked to its key names none, and so keeps the one that it has. */
  static void removeUnknownArn(Draft object) {
    if (object.spec().path("kmsKeyArn").asText().contains(UNKNOWN)) {
      object.spec().remove("kmsKeyArn");
      object.remark(
          Remark.Kind.OMISSION, "keeps its key. The tree does not have the ARN for spec.kmsKeyArn");
    }
  }
}
