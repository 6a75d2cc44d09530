package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.Maps;
import dev.chandler.core.Json;
import dev.chandler.core.Problem;
import dev.chandler.importers.estate.Remark;
import dev.chandler.manifests.document.Document;
import dev.chandler.manifests.document.InputError;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a file of the tree. A field knows its line and whether it has been read, so that the
 * fields which no translation reads can be reported.
 *
 * <p>A value of the wrong type gets a remark and reads as absent, so one error hides no other.
 */
final class Field {
  private final Document document;
  private final String path;
  private final JsonNode value;
  private final Set<Remark> remarks;
  private @Nullable Map<String, Field> members;
  private @Nullable List<Field> items;
  private boolean read;

  private Field(Document document, String path, JsonNode value, Set<Remark> remarks) {
    this.document = document;
    this.path = path;
    this.value = value;
    this.remarks = remarks;
  }

  static Field of(Document document, Set<Remark> remarks) {
    return new Field(document, "", document.tree(), remarks);
  }

  /** Returns an unread copy of this field, which adds its remarks to another set. */
  Field copyFor(Set<Remark> others) {
    return new Field(document, path, value, others);
  }

  /** The content of a file that this field names. */
  Field open(Document file) {
    return of(file, remarks);
  }

  /**
   * Returns a placeholder for a file that could not be read. Its missing fields cause no further
   * errors.
   */
  Field unreadable() {
    return new Field(document, path, MissingNode.getInstance(), new HashSet<>());
  }

  /** Returns an empty map with this field's location. */
  Field blank() {
    return new Field(document, path, JsonNodeFactory.instance.objectNode(), remarks);
  }

  boolean isPresent() {
    return !value.isMissingNode() && !value.isNull();
  }

  boolean isMap() {
    return value.isObject();
  }

  Field get(String... keys) {
    var field = this;
    for (var key : keys) {
      var member = field.members().get(key);
      field =
          member != null
              ? member
              : new Field(
                  field.document,
                  Problem.child(field.path, key),
                  MissingNode.getInstance(),
                  field.remarks);
    }
    return field;
  }

  /**
   * Returns this field or, if it is absent, its alternative spelling. If both are set, the
   * alternative stays unread.
   */
  Field or(Field other) {
    return isPresent() || !other.isPresent() ? this : other;
  }

  /**
   * Returns the members as a map, which keeps the caller's changes. As in Terraform, a list of one
   * map counts as that map.
   */
  Map<String, Field> members() {
    if (members == null) {
      var wrapped = value.isArray() && value.size() == 1 && value.path(0).isObject();
      var map = wrapped ? value.path(0) : value;
      var at = wrapped ? Problem.item(path, 0) : path;
      if (isPresent() && !map.isObject()) {
        fail("must be a map");
      }
      var all = new LinkedHashMap<String, Field>();
      map.forEachEntry(
          (key, member) ->
              all.put(key, new Field(document, Problem.child(at, key), member, remarks)));
      members = all;
    }
    return members;
  }

  /** Returns the items of a list. As in Terraform, a single block counts as a list of one. */
  List<Field> items() {
    if (value.isObject()) {
      return List.of(this);
    }
    if (items == null) {
      if (isPresent() && !value.isArray()) {
        fail("must be a list");
      }
      items =
          IntStream.range(0, value.size())
              .mapToObj(i -> new Field(document, Problem.item(path, i), value.path(i), remarks))
              .toList();
    }
    return items;
  }

  List<String> texts() {
    return items().stream().flatMap(item -> item.text().stream()).toList();
  }

  /** Returns a map of text, such as tags. */
  Map<String, String> textsByKey() {
    return new LinkedHashMap<>(Maps.transformValues(members(), it -> it.text().orElse("")));
  }

  /** Returns a map that is written as one, or as JSON text. Empty text counts as absent. */
  Optional<JsonNode> json() {
    read = true;
    if (!isPresent() || (value.isTextual() && value.asText().isEmpty())) {
      return Optional.empty();
    }
    var map =
        Optional.of(value.isTextual() ? parsed(value.asText()) : value).filter(JsonNode::isObject);
    if (map.isEmpty()) {
      fail("must be a map, or one in JSON");
    }
    return map;
  }

  private static JsonNode parsed(String text) {
    try {
      return Json.read(text);
    } catch (IllegalArgumentException _) {
      return MissingNode.getInstance();
    }
  }

  /** Returns all that is written under this field, without reading it. */
  String wholeText() {
    return value.toString();
  }

  /**
   * Returns the value as it was typed, so {@code 7.10} and {@code yes} are not converted to a
   * number and a boolean.
   */
  Optional<String> text() {
    read = true;
    if (value.isContainerNode()) {
      fail("must be a single value, not a " + (value.isArray() ? "list" : "map"));
    }
    return Optional.of(value).filter(it -> isPresent() && it.isValueNode()).map(JsonNode::asText);
  }

  /** Returns the text of a required field. The result is empty only if an error was recorded. */
  String requiredText() {
    var text = text().orElse("");
    if (text.isEmpty() && !value.isContainerNode()) {
      fail("is required");
    }
    return text;
  }

  Field required() {
    if (!isPresent()) {
      fail("is required");
    }
    return this;
  }

  /**
   * Returns the value as a whole number. A leading zero is refused, since versions of YAML disagree
   * on whether it means octal.
   */
  Optional<Integer> number() {
    return matching("0|[1-9](_?[0-9]){0,8}", "must be a whole number, with no zero in front")
        .map(it -> Integer.valueOf(it.replace("_", "")));
  }

  Optional<Boolean> flag() {
    return matching("(?i)true|yes|on|false|no|off", "must be true or false")
        .map(it -> it.matches("(?i)true|yes|on"));
  }

  boolean isTrue() {
    return flag().orElse(false);
  }

  Optional<String> matching(String pattern, String otherwise) {
    var text = text();
    if (text.isPresent() && !text.get().matches(pattern)) {
      fail(otherwise);
      return Optional.empty();
    }
    return text;
  }

  /** Marks the field as read, for a field that needs neither a translation nor a remark. */
  void ignore() {
    read = true;
  }

  void remark(Remark.Kind kind, String message) {
    read = true;
    remarks.add(toRemark(kind, message));
  }

  /** Returns a remark at this field, without recording it. */
  Remark toRemark(Remark.Kind kind, String message) {
    return remarkOf(kind, document.error(path, message));
  }

  static Remark remarkOf(Remark.Kind kind, InputError about) {
    var place =
        about.file()
            + (about.line() > 0 ? ":" + about.line() : "")
            + (about.field().isEmpty() ? "" : ": " + about.field());
    return new Remark(kind, place, about.message());
  }

  void fail(String why) {
    remark(Remark.Kind.ERROR, why);
  }

  /** If the field is set, records why it is not carried over. */
  void omit(String why) {
    if (isPresent()) {
      remark(Remark.Kind.OMISSION, why);
    }
  }

  void leaveUnmanaged() {
    omit("stays in AWS as it is, and Chandler does not manage it");
  }

  void leaveNetwork() {
    omit("an adopted resource keeps the network that it has");
  }

  /** Returns the values under this field that have not been read. */
  List<Field> unread() {
    if (read || !isPresent()) {
      return List.of();
    }
    var inner = members != null ? members.values() : items;
    return inner == null
        ? List.of(this)
        : inner.stream().flatMap(it -> it.unread().stream()).toList();
  }

  /** Adds a remark for each value under this field that has not been read. */
  void listUnread() {
    unread().forEach(it -> it.omit("has no counterpart in Chandler"));
  }

  String place() {
    return document.file() + ":" + document.error(path, "").line();
  }
}
