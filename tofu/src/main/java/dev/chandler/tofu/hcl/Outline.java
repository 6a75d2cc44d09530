package dev.chandler.tofu.hcl;

import static java.util.stream.Collectors.joining;

import dev.chandler.core.Json;
import dev.chandler.manifests.document.SourceFile;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Gatherers;

/** A block, with its attributes and nested blocks. A whole file is a block with no type. */
public record Outline(
    String type,
    List<String> labels,
    int line,
    Map<String, Attribute> attributes,
    List<Outline> blocks) {

  /** An attribute's expression, which is not parsed. */
  public record Attribute(int line, List<Token> tokens) {
    /** The attribute's value, if it is a plain string. */
    public Optional<String> string() {
      return Optional.of(tokens)
          .filter(it -> it.size() == 1 && it.getFirst().type() == Token.Type.STRING)
          .map(it -> it.getFirst().text());
    }

    /**
     * The value under a key of an object such as {@code {a = "b"}}, if that value is a plain
     * string.
     */
    public Optional<String> stringAt(String key) {
      return tokens.stream()
          .gather(Gatherers.windowSliding(3))
          .filter(
              it -> it.size() == 3 && it.getFirst().isName() && it.getFirst().text().equals(key))
          .filter(
              it ->
                  (it.get(1).is("=") || it.get(1).is(":"))
                      && it.getLast().type() == Token.Type.STRING)
          .map(it -> it.getLast().text())
          .findFirst();
    }

    /**
     * The expression on one line, with a comma for each line break and an empty string for each
     * template.
     */
    public String code() {
      return tokens.stream()
          .map(
              it ->
                  switch (it.type()) {
                    case WORD -> it.text();
                    case SYMBOL -> it.is(Token.NEWLINE) ? "," : it.text();
                    case STRING -> Json.write(it.text().replaceAll("[$%]\\{", "{"));
                    case TEMPLATE -> "\"\"";
                  })
          .collect(joining(" "));
    }
  }

  /**
   * Reads a {@code .tf} or {@code .tf.json} file.
   *
   * @throws SyntaxError if it is neither
   */
  public static Outline of(SourceFile source) {
    return source.name().endsWith(".json")
        ? JsonSyntax.read(source)
        : NativeSyntax.read(source.text());
  }

  public Optional<Attribute> attribute(String name) {
    return Optional.ofNullable(attributes.get(name));
  }

  /** The label at this index; empty if there is none. */
  public String label(int index) {
    return index < labels.size() ? labels.get(index) : "";
  }

  /** The block's type and labels, as they are written in a file. */
  @Override
  public String toString() {
    return type + labels.stream().map(it -> " \"" + it + "\"").collect(joining());
  }
}
