package dev.chandler.importers.qontract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.core.Problem;
import dev.chandler.manifests.document.Document;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A value in a file of the tree. It knows its line, and whether anything has read it, so that what
 * no translation asks for is still listed.
 *
 * <p>A value of the wrong type is remarked on and reads as absent, so one error hides no other.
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

  /** The same value, unread, with its remarks going elsewhere. */
  Field copyFor(Set<Remark> others) {
    return new Field(document, path, value, others);
  }

  /** The content of a file that this field names. */
  Field open(Document file) {
    return of(file, remarks);
  }

  /** Stands for a file that could not be read. What it lacks is not a further error. */
  Field unreadable() {
    return new Field(document, path, MissingNode.getInstance(), new HashSet<>());
  }

  /** An empty map in this place. */
  Field blank() {
    return new Field(document, path, JsonNodeFactory.instance.objectNode(), remarks);
  }

  boolean isPresent() {
    return !value.isMissingNode() && !value.isNull();
  }

  boolean isMap() {
    return value.isObject();
  }

  boolean isRead() {
    return read;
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

  /** This field, or else its other spelling. Where both are set, the other stays unread. */
  Field or(Field other) {
    return isPresent() || !other.isPresent() ? this : other;
  }

  /** Changes to the map are kept. Terraform also takes a block as a list of one map. */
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

  /** Terraform also takes one block for a list of them. */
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

  /** As it was typed: {@code 7.10} and {@code yes} are not a number and a boolean. */
  Optional<String> text() {
    read = true;
    if (value.isContainerNode()) {
      fail("must be a single value, not a " + (value.isArray() ? "list" : "map"));
    }
    return Optional.of(value).filter(it -> isPresent() && it.isValueNode()).map(JsonNode::asText);
  }

  /** Empty only after an error. */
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

  /** A leading zero is refused, since versions of YAML disagree on whether it means octal. */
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

  private Optional<String> matching(String pattern, String otherwise) {
    var text = text();
    if (text.isPresent() && !text.get().matches(pattern)) {
      fail(otherwise);
      return Optional.empty();
    }
    return text;
  }

  /** For a field that needs no carrying, and no remark. */
  void ignore() {
    read = true;
  }

  void remark(Remark.Kind kind, String message) {
    read = true;
    remarks.add(new Remark(kind, document.error(path, message)));
  }

  void fail(String why) {
    remark(Remark.Kind.ERROR, why);
  }

  /** Says why it is not carried, if it is set. */
  void omit(String why) {
    if (isPresent()) {
      remark(Remark.Kind.OMISSION, why);
    }
  }

  void leaveUnmanaged() {
    omit("stays in AWS as it is, and Chandler does not manage it");
  }

  /** Remarks on all in it that nothing has read. */
  void listUnread() {
    if (read) {
      return;
    }
    if (members != null) {
      members.values().forEach(Field::listUnread);
    } else if (items != null) {
      items.forEach(Field::listUnread);
    } else {
      omit("has no counterpart in Chandler");
    }
  }

  String place() {
    return document.file() + ":" + document.error(path, "").line();
  }
}
