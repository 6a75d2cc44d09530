package dev.chandler.sandbox.iam;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.MotoQuery;
import dev.chandler.sandbox.wire.Xml;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A policy that names principals: a role's trust policy, or a resource's own policy. */
public record PolicyText(ObjectNode document) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Returns empty unless the text is a JSON object. */
  public static Optional<PolicyText> parse(String text) {
    try {
      return JSON.readTree(text) instanceof ObjectNode object
          ? Optional.of(new PolicyText(object))
          : Optional.empty();
    } catch (JsonProcessingException e) {
      return Optional.empty();
    }
  }

  public List<JsonNode> statements() {
    return each(document.path("Statement")).toList();
  }

  /**
   * Returns the text that AWS gives back for this policy. It has no whitespace, a list of one value
   * has become that value, and an account's id as a principal has become its root's ARN.
   */
  public String normalized() {
    var copy = new PolicyText(document.deepCopy());
    for (var statement : copy.statements()) {
      if (statement.path("Principal") instanceof ObjectNode principal && principal.has("AWS")) {
        principal.set(
            "AWS",
            Trees.of(
                principals(statement)
                    .map(it -> it.replaceFirst("^\\d{12}$", "arn:aws:iam::$0:root"))
                    .toList()));
      }
      unwrapLists(statement);
    }
    return copy.document.toString();
  }

  /**
   * Returns a principal that is a role of this account, but does not exist. Roles of other accounts
   * are taken to exist, since policies name accounts that the sandbox does not hold.
   */
  public Optional<String> missingRole(Moto moto, String account) throws IOException {
    for (var arn : statements().stream().flatMap(PolicyText::principals).toList()) {
      if (arn.startsWith("arn:aws:iam::" + account + ":role/")) {
        var role =
            MotoQuery.iam(moto, account).read("GetRole", Map.of("RoleName", Caller.nameOf(arn)));
        if (!Xml.of(role).texts("Arn").contains(arn)) {
          return Optional.of(arn);
        }
      }
    }
    return Optional.empty();
  }

  public boolean alwaysNamesPrincipals() {
    return statements().stream().allMatch(PolicyText::hasPrincipal);
  }

  public static boolean hasPrincipal(JsonNode statement) {
    return statement.has("Principal") || statement.has("NotPrincipal");
  }

  /** Returns a statement's AWS principals, which leaves out services and identity providers. */
  public static Stream<String> principals(JsonNode statement) {
    var principal = statement.path("Principal");
    return texts(principal.isObject() ? principal.path("AWS") : principal);
  }

  public static Stream<String> texts(JsonNode oneOrMany) {
    return each(oneOrMany).map(JsonNode::asText);
  }

  public static Stream<JsonNode> each(JsonNode oneOrMany) {
    return oneOrMany.isArray()
        ? oneOrMany.valueStream()
        : Stream.of(oneOrMany).filter(it -> !it.isMissingNode());
  }

  private static void unwrapLists(JsonNode node) {
    for (var member : node.properties()) {
      var value = member.getValue();
      if (value.size() == 1 && value.path(0) instanceof TextNode only) {
        member.setValue(only);
      } else {
        unwrapLists(value);
      }
    }
  }
}
