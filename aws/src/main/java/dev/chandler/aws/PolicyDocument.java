package dev.chandler.aws;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** An IAM or resource policy that anyone may have written, as its statements. */
public record PolicyDocument(List<JsonNode> statements) {
  public static final PolicyDocument EMPTY = new PolicyDocument(List.of());

  public static PolicyDocument from(List<Statement> statements) {
    return new PolicyDocument(
        statements.stream().map(it -> Json.convert(it, JsonNode.class)).toList());
  }

  /** Parses a policy. Blank text, or JSON that is not a policy, gives no statements. */
  public static PolicyDocument of(String document) {
    var statement =
        document.isBlank() ? MissingNode.getInstance() : Json.read(document).path("Statement");
    return new PolicyDocument(
        statement.isObject() ? List.of(statement) : statement.valueStream().toList());
  }

  public static boolean denies(JsonNode statement) {
    return statement.path("Effect").asText().equals("Deny");
  }

  public PolicyDocument only(Predicate<JsonNode> which) {
    return new PolicyDocument(statements.stream().filter(which).toList());
  }

  public boolean isEmpty() {
    return statements.isEmpty();
  }

  /** Whether the policy has an equivalent statement, however AWS has formatted it. */
  public boolean has(JsonNode statement) {
    return statements.stream().anyMatch(it -> meaning(it).equals(meaning(statement)));
  }

  boolean isSameAs(PolicyDocument other) {
    return statements.size() == other.statements.size()
        && statements.stream().allMatch(other::has)
        && other.statements.stream().allMatch(this::has);
  }

  public PolicyDocument plus(PolicyDocument other) {
    return new PolicyDocument(
        Stream.concat(statements.stream(), other.statements.stream()).toList());
  }

  public String document() {
    return Json.write(Map.of("Version", "2012-10-17", "Statement", statements));
  }

  private static Object meaning(JsonNode node) {
    if (node.isObject()) {
      return node.propertyStream()
          .filter(it -> !it.getKey().equals("Sid"))
          .collect(toMap(Map.Entry::getKey, it -> meaning(it.getValue())));
    }
    return (node.isArray() ? node.valueStream() : Stream.of(node))
        .map(JsonNode::asText)
        .collect(toSet());
  }
}
