package dev.chandler.tofu.hcl;

import static java.util.stream.Collectors.joining;

import dev.chandler.core.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** An attribute of a block, or a member of an object. Its expression is not evaluated. */
public record Attribute(Token name, List<Token> tokens) {
  public int line() {
    return name.line();
  }

  /** The value, if it is a plain string. */
  public Optional<String> string() {
    return Optional.of(tokens)
        .filter(it -> it.size() == 1 && it.getFirst().type() == Token.Type.STRING)
        .map(it -> it.getFirst().text());
  }

  /** The value as written, if it is a string, a template or a heredoc. */
  public Optional<String> text() {
    return Optional.of(tokens).filter(it -> it.size() == 1).map(it -> it.getFirst().text());
  }

  /** The value as a reference such as {@code aws.replica}, which may be written in quotes. */
  public String reference() {
    return tokens.stream()
        .filter(it -> !it.is("(") && !it.is(")"))
        .map(Token::text)
        .collect(joining())
        .replaceAll("\\s", "");
  }

  public boolean isTrue() {
    return reference().equals("true");
  }

  /** The members, if the value is an object such as {@code {a = "b"}} with plain keys. */
  public Optional<SequencedMap<String, Attribute>> members() {
    var parts = parts("{");
    var members = new LinkedHashMap<String, Attribute>();
    for (var part : parts.orElse(List.of())) {
      if (part.size() < 3
          || !part.getFirst().isName()
          || !(part.get(1).is("=") || part.get(1).is(":"))) {
        return Optional.empty();
      }
      members.put(
          part.getFirst().text(), new Attribute(part.getFirst(), part.subList(2, part.size())));
    }
    return parts.map(_ -> members);
  }

  /** The items, if the value is a list such as {@code [a, b]}. */
  public Optional<List<Attribute>> items() {
    return parts("[").map(it -> it.stream().map(item -> new Attribute(name, item)).toList());
  }

  /** The arguments, if the value is a call such as {@code list(string)}. Otherwise none. */
  List<Attribute> arguments() {
    return new Attribute(name, tokens.stream().skip(1).toList())
        .parts("(").orElse(List.of()).stream().map(it -> new Attribute(name, it)).toList();
  }

  /** Splits what is inside the value's brackets at its commas and line breaks. */
  private Optional<List<List<Token>>> parts(String bracket) {
    if (tokens.isEmpty() || !tokens.getFirst().is(bracket)) {
      return Optional.empty();
    }
    var parts = new ArrayList<List<Token>>();
    int from = 1;
    int open = 1;
    for (int i = 1; i < tokens.size(); i++) {
      if (open == 0) {
        return Optional.empty();
      }
      var token = tokens.get(i);
      open += token.nesting();
      if (open == 0 || (open == 1 && (token.is(",") || token.is(Token.NEWLINE)))) {
        if (i > from) {
          parts.add(tokens.subList(from, i));
        }
        from = i + 1;
      }
    }
    return Optional.of(parts);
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
