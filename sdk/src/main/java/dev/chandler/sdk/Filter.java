package dev.chandler.sdk;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.re2j.Pattern;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A condition on an object, in two forms that must agree: CEL for the API server, and Java for the
 * module.
 */
sealed interface Filter {
  String NAMESPACE = "request.?namespace.orValue('')";

  /** Returns why the object does not match, or empty if it does. */
  Optional<String> mismatch(Operation operation, String namespace, JsonNode metadata);

  /**
   * Returns the condition as a CEL expression. Its evaluation must never fail, since a failure
   * would reject objects that the rule is not meant for.
   */
  String expression(Operation operation);

  static String quoted(String text) {
    return TextNode.valueOf(text).toString();
  }

  private static String metadata(Operation operation) {
    return operation == Operation.DELETE ? "oldObject.metadata" : "object.metadata";
  }

  /** A condition on a name or a namespace. */
  sealed interface Text {
    boolean accepts(String text);

    String expression(String text);

    /** The text equals one of the given texts. */
    record Among(List<String> texts) implements Text {
      public Among {
        if (texts.isEmpty() || texts.contains("")) {
          throw new IllegalArgumentException("A filter needs at least one name, and no empty one");
        }
      }

      @Override
      public boolean accepts(String text) {
        return texts.contains(text);
      }

      @Override
      public String expression(String text) {
        return texts.stream().map(Filter::quoted).collect(joining(", ", text + " in [", "]"));
      }

      @Override
      public String toString() {
        return String.join(" or ", texts);
      }
    }

    /**
     * The text contains a match of a pattern. The pattern is RE2, because the API server uses RE2.
     */
    record Matching(Pattern pattern) implements Text {
      @Override
      public boolean accepts(String text) {
        return !text.isEmpty() && pattern.matcher(text).find();
      }

      @Override
      public String expression(String text) {
        return text + " != '' && " + text + ".matches(" + quoted(pattern.pattern()) + ")";
      }

      @Override
      public String toString() {
        return "a match of " + pattern.pattern();
      }
    }
  }

  /**
   * Matches by namespace. A cluster-scoped object is in no namespace, but a Namespace counts as
   * being in itself.
   */
  record InNamespace(Text wanted) implements Filter {
    @Override
    public Optional<String> mismatch(Operation operation, String namespace, JsonNode metadata) {
      return wanted.accepts(namespace)
          ? Optional.empty()
          : Optional.of("its namespace is \"" + namespace + "\", not " + wanted);
    }

    @Override
    public String expression(Operation operation) {
      return wanted.expression(NAMESPACE);
    }
  }

  record Named(Text wanted) implements Filter {
    @Override
    public Optional<String> mismatch(Operation operation, String namespace, JsonNode metadata) {
      var name = metadata.path("name").asText("");
      return wanted.accepts(name)
          ? Optional.empty()
          : Optional.of("its name is \"" + name + "\", not " + wanted);
    }

    @Override
    public String expression(Operation operation) {
      return wanted.expression(metadata(operation) + ".?name.orValue('')");
    }
  }

  /**
   * The object has a label or an annotation.
   *
   * @param value null to match any value
   */
  record Tagged(String map, String key, @Nullable String value) implements Filter {
    @Override
    public Optional<String> mismatch(Operation operation, String namespace, JsonNode metadata) {
      var found = metadata.path(map).get(key);
      if (found == null) {
        return Optional.of("it has no " + noun() + " " + key);
      }
      // The message leaves out the actual value, since an annotation may hold a whole Secret.
      return value == null || value.equals(found.asText())
          ? Optional.empty()
          : Optional.of("its " + noun() + " " + key + " is not \"" + value + "\"");
    }

    @Override
    public String expression(Operation operation) {
      var all = metadata(operation) + "." + map;
      var present = "has(" + all + ") && " + quoted(key) + " in " + all;
      return value == null
          ? present
          : present + " && " + all + "[" + quoted(key) + "] == " + quoted(value);
    }

    private String noun() {
      return map.substring(0, map.length() - 1);
    }
  }

  /** The object's deletion has been requested, and finalizers or a grace period are delaying it. */
  record Terminating() implements Filter {
    @Override
    public Optional<String> mismatch(Operation operation, String namespace, JsonNode metadata) {
      if (operation == Operation.DELETE) {
        return Optional.of("withDeletionTimestamp never matches a delete");
      }
      return metadata.hasNonNull("deletionTimestamp")
          ? Optional.empty()
          : Optional.of("it has no deletion timestamp");
    }

    @Override
    public String expression(Operation operation) {
      return operation == Operation.DELETE ? "false" : "has(object.metadata.deletionTimestamp)";
    }
  }
}
