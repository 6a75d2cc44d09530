package dev.chandler.importers.qontract;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.manifests.document.InputError;
import dev.chandler.manifests.document.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An entry's {@code output_format}: a Jinja template of YAML, whose keys replace the Secret's. */
final class OutputFormat {
  private static final Pattern EXPRESSION = Pattern.compile("\\{\\{(.*?)}}", Pattern.DOTALL);
  private static final Pattern STATEMENT = Pattern.compile("\\{[%#]");

  /**
   * Matches the placeholder of an expression. Its characters are from Unicode's private use area,
   * so YAML reads them as plain text.
   */
  private static final Pattern STAND_IN = Pattern.compile("\uE000([0-9]{1,6})\uE001");

  private static final Pattern SECRET_KEY =
      Pattern.compile("(?i)pass|pwd|secret|token|credential|key|auth");
  private static final Pattern SECRET_TEXT =
      Pattern.compile(
          "(?i)://[^/@\\s]*:[^/@\\s{]+@|(pass|pwd|secret|token|key)\\w*\"?\\s*[=:]\\s*\"?[^\\s{\"]|PRIVATE KEY");

  private OutputFormat() {}

  /** The template of one key. */
  record Value(String jinja) {
    /**
     * Returns the whole text of each expression, so an expression with a filter or a call matches
     * no key.
     */
    List<String> variables() {
      return EXPRESSION.matcher(jinja).results().map(it -> it.group(1).strip()).toList();
    }

    /**
     * Returns the template in the syntax of {@code secret.template}.
     *
     * @param outputs the template of each variable
     */
    String template(Map<String, String> outputs) {
      return EXPRESSION
          .matcher(jinja)
          .replaceAll(
              it -> Matcher.quoteReplacement(requireNonNull(outputs.get(it.group(1).strip()))));
    }
  }

  /** Returns the template of each key, or empty if the Secret has the usual keys. */
  static Optional<Map<String, Value>> read(Field format) {
    if (format.get("provider").text().filter(it -> !it.equals("generic-secret")).isPresent()) {
      format.get("provider").fail("must be generic-secret");
    }
    var data = format.get("data");
    if (!data.isPresent() || (!data.isMap() && data.text().orElse("").isEmpty())) {
      return Optional.empty();
    }
    var values = new LinkedHashMap<String, Value>();
    var texts = data.isMap() ? data.textsByKey() : parse(data);
    texts.forEach(
        (key, text) -> {
          var value = new Value(text);
          if (STATEMENT.matcher(text).find()
              || EXPRESSION.matcher(text).replaceAll("").contains("{{")) {
            data.omit(
                "key " + key + " stays in the Secret as it is now, since Chandler runs no Jinja");
          } else if (SECRET_TEXT.matcher(text).find()
              || (value.variables().isEmpty() && SECRET_KEY.matcher(key).find())) {
            data.omit(
                "key " + key + " stays in the Secret as it is now, since its text may be a secret");
          } else {
            values.put(key, value);
          }
        });
    return Optional.of(values);
  }

  /**
   * Parses the template. The text is valid YAML only once it is rendered, so its expressions are
   * replaced by placeholders during parsing.
   */
  private static Map<String, String> parse(Field data) {
    var text = data.text().orElse("");
    var expressions = new ArrayList<String>();
    var yaml =
        EXPRESSION
            .matcher(text)
            .replaceAll(
                it -> {
                  expressions.add(it.group());
                  return "\uE000" + (expressions.size() - 1) + "\uE001";
                });
    var errors = new ArrayList<InputError>();
    var documents = new SourceFile("", yaml).verbatimDocuments(errors);
    var map = documents.size() == 1 ? documents.getFirst().tree() : MissingNode.getInstance();
    if (STATEMENT.matcher(text).find()
        || text.contains("\uE000")
        || !errors.isEmpty()
        || !map.isObject()
        || map.propertyStream()
            .anyMatch(it -> !it.getValue().isTextual() || it.getKey().contains("\uE000"))) {
      data.omit(
          "is a Jinja template that does more than fill in keys; what it made stays in the Secret as it is now");
      return Map.of();
    }
    var texts = new LinkedHashMap<String, String>();
    map.forEachEntry(
        (key, value) ->
            texts.put(
                key,
                STAND_IN
                    .matcher(value.asText())
                    .replaceAll(
                        it ->
                            Matcher.quoteReplacement(
                                expressions.get(Integer.parseInt(it.group(1)))))));
    return texts;
  }
}
