package dev.chandler.sandbox.cloud;

import static dev.chandler.sandbox.iam.PolicyText.each;
import static dev.chandler.sandbox.iam.PolicyText.principals;
import static dev.chandler.sandbox.iam.PolicyText.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.chandler.sandbox.iam.PolicyText;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Principal;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** IAM's policy language: effects, principals, actions, resources and the common conditions. */
record Policy(List<JsonNode> statements) {
  static final Policy NONE = new Policy(List.of());

  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * An access request to evaluate against a policy.
   *
   * @param context condition keys, in lower case
   */
  record Question(
      Principal principal, String action, String resource, Map<String, String> context) {}

  /**
   * A principal that assumes a role without an AWS access key: an identity provider or a service.
   *
   * @param type {@code Federated} or {@code Service}
   */
  record Outsider(String type, String name) {}

  static Policy parse(String document) throws IOException {
    return new Policy(each(JSON.readTree(document).path("Statement")).toList());
  }

  Policy plus(Policy other) {
    return new Policy(Stream.concat(statements.stream(), other.statements.stream()).toList());
  }

  boolean denies(Question question) {
    return matching("Deny", question).findAny().isPresent();
  }

  boolean allows(Question question) {
    return matching("Allow", question).findAny().isPresent();
  }

  /** Returns whether a statement allows the request and none denies it. */
  boolean permits(Question question) {
    return allows(question) && !denies(question);
  }

  /**
   * Returns whether a statement allows the request to one of these principals. A statement that
   * names only the caller's account delegates to that account's policies, and so needs more.
   */
  boolean allowsByName(Question question, List<String> names) {
    return matching("Allow", question)
        .anyMatch(statement -> principals(statement).anyMatch(names::contains));
  }

  /**
   * Returns this as a resource's policy, in which a statement with no principal is about nobody.
   */
  Policy attached() {
    return new Policy(statements.stream().filter(PolicyText::hasPrincipal).toList());
  }

  /** Returns whether this trust policy allows the outsider to perform the action. */
  boolean admits(Outsider outsider, String action, Map<String, String> context) {
    return about("Allow", outsider, action).anyMatch(it -> conditionsHold(it, context))
        && about("Deny", outsider, action).noneMatch(it -> conditionsHold(it, context));
  }

  /** Returns whether any statement allows the outsider the action, ignoring its conditions. */
  boolean names(Outsider outsider, String action) {
    return about("Allow", outsider, action).findAny().isPresent();
  }

  private Stream<JsonNode> about(String effect, Outsider outsider, String action) {
    return about(effect, action)
        .filter(
            it ->
                texts(it.path("Principal").path(outsider.type())).anyMatch(outsider.name()::equals)
                    || (effect.equals("Deny") && principals(it).anyMatch("*"::equals)));
  }

  private Stream<JsonNode> about(String effect, String action) {
    return statements.stream()
        .filter(it -> it.path("Effect").asText().equals(effect))
        .filter(it -> covers(it, "Action", pattern -> glob(lower(pattern), lower(action))));
  }

  private Stream<JsonNode> matching(String effect, Question question) {
    return about(effect, question.action())
        .filter(it -> !it.has("Principal") || isAbout(it, question.principal()))
        .filter(it -> covers(it, "Resource", pattern -> glob(pattern, question.resource())))
        .filter(it -> conditionsHold(it, question.context()));
  }

  private static boolean isAbout(JsonNode statement, Principal principal) {
    return switch (principal) {
      case Caller caller -> {
        var root = "arn:aws:iam::" + caller.account() + ":root";
        var names = List.of("*", caller.principal(), caller.arn(), caller.account(), root);
        yield principals(statement).anyMatch(names::contains);
      }
      case ServicePrincipal service ->
          principals(statement).anyMatch("*"::equals)
              || texts(statement.at("/Principal/Service")).anyMatch(service.name()::equals);
    };
  }

  private static boolean conditionsHold(JsonNode statement, Map<String, String> context) {
    var effect = statement.path("Effect").asText();
    return statement
        .path("Condition")
        .propertyStream()
        .allMatch(test -> holds(test.getKey(), test.getValue(), context, effect));
  }

  private static boolean covers(JsonNode statement, String element, Predicate<String> matches) {
    return statement.has(element)
        ? texts(statement.path(element)).anyMatch(matches)
        : texts(statement.path("Not" + element)).noneMatch(matches);
  }

  /**
   * Evaluates one condition operator. An unsupported operator fails closed: it never matches in an
   * Allow statement, and always matches in a Deny.
   */
  private static boolean holds(
      String operator, JsonNode keys, Map<String, String> context, String effect) {
    BiPredicate<String, String> test =
        switch (operator.replaceAll("Not|IfExists$", "")) {
          case "StringEquals", "Bool", "Null" -> String::equals;
          case "StringEqualsIgnoreCase" -> String::equalsIgnoreCase;
          case "StringLike", "ArnLike", "ArnEquals" -> Policy::glob;
          default -> null;
        };
    if (test == null) {
      return effect.equals("Deny");
    }
    return keys.propertyStream()
        .allMatch(
            key -> {
              var value = context.get(lower(key.getKey()));
              if (value == null && operator.endsWith("IfExists")) {
                return true;
              }
              var actual = operator.equals("Null") ? Boolean.toString(value == null) : value;
              var found =
                  actual != null
                      && texts(key.getValue()).anyMatch(wanted -> test.test(wanted, actual));
              return found != operator.contains("Not");
            });
  }

  private static boolean glob(String pattern, String text) {
    return text.matches(
        "(?s)" + Pattern.quote(pattern).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
