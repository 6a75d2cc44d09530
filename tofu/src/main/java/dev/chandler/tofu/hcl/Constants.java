package dev.chandler.tofu.hcl;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/**
 * Works out the expressions that need no function or operator: literals, references, and strings
 * made of those. Anything else is not known.
 *
 * @param scope gives the value of a reference's first two words, such as {@code var} and {@code
 *     size}
 */
public record Constants(BiFunction<String, String, Optional<JsonNode>> scope) {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
  private static final String LITERAL = "true|false|null|-?(0|[1-9][0-9]*)([.][0-9]+)?";
  private static final Pattern INTERPOLATION = Pattern.compile("\\$\\{([^{}\"]*)}");

  /** Marks a heredoc, an escape or a directive, none of which is worked out in a template. */
  private static final Pattern INTRICATE = Pattern.compile("[\\n\\\\]|%\\{|\\$\\$\\{");

  public Optional<JsonNode> valueOf(Attribute expression) {
    var tokens = expression.tokens();
    if (tokens.size() == 1 && tokens.getFirst().type() == Token.Type.STRING) {
      var text = tokens.getFirst().text();
      return Optional.of(NODES.textNode(text.replace("$${", "${").replace("%%{", "%{")));
    }
    if (tokens.size() == 1 && tokens.getFirst().type() == Token.Type.TEMPLATE) {
      return template(expression.name(), tokens.getFirst().text());
    }
    var code = expression.code().replace(" ", "");
    if (code.matches(LITERAL)) {
      return Optional.of(Json.read(code));
    }
    if (tokens.size() > 3 && code.matches("to(set|list|map)\\(.*\\)")) {
      return valueOf(new Attribute(expression.name(), tokens.subList(2, tokens.size() - 1)));
    }
    return list(expression).or(() -> object(expression)).or(() -> reference(tokens));
  }

  private Optional<JsonNode> list(Attribute expression) {
    var items = expression.items();
    var list = NODES.arrayNode();
    items.orElse(List.of()).forEach(it -> valueOf(it).ifPresent(list::add));
    return items.filter(it -> it.size() == list.size()).map(_ -> list);
  }

  private Optional<JsonNode> object(Attribute expression) {
    var members = expression.members();
    var object = NODES.objectNode();
    members.ifPresent(
        all -> all.forEach((key, it) -> valueOf(it).ifPresent(value -> object.set(key, value))));
    return members.filter(it -> it.size() == object.size()).map(_ -> object);
  }

  private Optional<JsonNode> reference(List<Token> tokens) {
    if (tokens.size() < 3
        || tokens.getFirst().type() != Token.Type.WORD
        || !tokens.get(1).is(".")) {
      return Optional.empty();
    }
    var value = scope.apply(tokens.getFirst().text(), tokens.get(2).text());
    for (var rest = tokens.subList(3, tokens.size()); !rest.isEmpty(); ) {
      int length = rest.getFirst().is(".") ? 2 : 3;
      var end = length == 3 ? indexOfClosing(rest) + 1 : length;
      if (end < length || end > rest.size()) {
        return Optional.empty();
      }
      var key =
          length == 2
              ? Optional.<JsonNode>of(NODES.textNode(rest.get(1).text()))
              : valueOf(new Attribute(rest.getFirst(), rest.subList(1, end - 1)));
      value = value.flatMap(it -> key.map(step -> member(it, step)));
      rest = rest.subList(end, rest.size());
    }
    return value.filter(it -> !it.isMissingNode());
  }

  /** Where the index that these tokens start with ends. -1 if they start with none. */
  private static int indexOfClosing(List<Token> tokens) {
    for (int i = 1; i < tokens.size() && tokens.getFirst().is("["); i++) {
      if (tokens.get(i).is("]")) {
        return i;
      }
    }
    return -1;
  }

  private static JsonNode member(JsonNode value, JsonNode key) {
    return value.isArray() ? value.path(key.asInt(-1)) : value.path(key.asText());
  }

  private Optional<JsonNode> template(Token place, String text) {
    if (INTRICATE.matcher(text).find()
        || INTERPOLATION.matcher(text).replaceAll("").contains("${")) {
      return Optional.empty();
    }
    var result = new StringBuilder();
    int from = 0;
    for (var found = INTERPOLATION.matcher(text); found.find(); from = found.end()) {
      var value = valueOf(new Attribute(place, Lexer.tokens(found.group(1))));
      if (found.group().equals(text) || value.isEmpty()) {
        return value;
      }
      if (!value.get().isValueNode() || value.get().isNull()) {
        return Optional.empty();
      }
      result.append(text, from, found.start()).append(value.get().asText());
    }
    return Optional.of(NODES.textNode(result.append(text, from, text.length()).toString()));
  }
}
