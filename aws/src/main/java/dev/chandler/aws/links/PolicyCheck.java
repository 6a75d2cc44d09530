package dev.chandler.aws.links;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import dev.chandler.api.Wildcards;
import dev.chandler.aws.Grants;
import dev.chandler.aws.PolicyCondition;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Principal;
import dev.chandler.aws.Statement;
import dev.chandler.core.Json;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Tells whether a policy that anyone may have written allows the calls that one statement is for.
 * The statement's conditions describe those calls.
 */
public record PolicyCheck(
    String principalType,
    String principal,
    String action,
    String resource,
    Map<String, String> context) {

  /** The keys that a call has only if an IAM principal makes it. */
  private static final Set<String> NOT_OF_SERVICES =
      Set.of(
          "aws:principalarn",
          "aws:principalaccount",
          "aws:principalorgid",
          "aws:sourceip",
          "aws:sourcevpc",
          "aws:sourcevpce");

  /** In order of certainty. {@code MAYBE} rests on something that only AWS knows. */
  public enum Verdict {
    NO,
    MAYBE,
    YES;

    static Verdict of(boolean holds) {
      return holds ? YES : NO;
    }

    Verdict not() {
      return this == MAYBE ? MAYBE : of(this == NO);
    }

    static Verdict all(Stream<Verdict> verdicts) {
      return verdicts.min(Comparator.naturalOrder()).orElse(YES);
    }

    static Verdict any(Stream<Verdict> verdicts) {
      return verdicts.max(Comparator.naturalOrder()).orElse(NO);
    }
  }

  public static Verdict of(PolicyDocument policy, Statement wanted) {
    return Verdict.all(callsOf(Json.convert(wanted, JsonNode.class)).map(it -> it.in(policy)));
  }

  private static Stream<PolicyCheck> callsOf(JsonNode wanted) {
    var who = wanted.path("Principal").properties().iterator().next();
    var conditions = PolicyCondition.in(wanted);
    var choices =
        Stream.concat(
                Stream.of(who.getValue(), wanted.path("Action"), wanted.path("Resource"))
                    .map(PolicyCheck::texts),
                conditions.stream().map(PolicyCondition::values))
            .toList();
    return Lists.cartesianProduct(choices).stream()
        .map(
            values -> {
              var context = new HashMap<String, String>();
              context.put(
                  "aws:principalisawsservice", Boolean.toString(who.getKey().equals("Service")));
              for (int i = 0; i < conditions.size(); i++) {
                context.put(Ascii.toLowerCase(conditions.get(i).key()), values.get(i + 3));
              }
              return new PolicyCheck(
                  who.getKey(), values.get(0), values.get(1), values.get(2), context);
            });
  }

  private Verdict in(PolicyDocument policy) {
    Function<Boolean, Verdict> matching =
        denies ->
            Verdict.any(
                policy.statements().stream()
                    .filter(it -> PolicyDocument.denies(it) == denies)
                    .map(this::matches));
    return Verdict.all(Stream.of(matching.apply(false), matching.apply(true).not()));
  }

  private Verdict matches(JsonNode statement) {
    var parts =
        Stream.of(
            part(statement, "Principal", this::isNamedBy),
            part(statement, "Action", it -> covers(texts(it), action, true)),
            resource.equals("*")
                ? Verdict.YES
                : part(statement, "Resource", it -> covers(texts(it), resource, false)));
    var conditions = PolicyCondition.in(statement).stream().map(this::holds);
    return Verdict.all(Stream.concat(parts, conditions));
  }

  private static Verdict part(JsonNode statement, String name, Predicate<JsonNode> test) {
    return statement.has("Not" + name)
        ? Verdict.of(!test.test(statement.get("Not" + name)))
        : Verdict.of(test.test(statement.path(name)));
  }

  private boolean isNamedBy(JsonNode principals) {
    var role = context.getOrDefault("aws:principalarn", principal);
    var account = Principal.parse(principal).flatMap(Principal::accountId);
    return principals.asText().equals("*")
        || texts(principals.path("AWS")).contains("*")
        || texts(principals.path(principalType)).stream()
            .anyMatch(
                it ->
                    it.equals(principal)
                        || it.equals(role)
                        || Principal.parse(it)
                            .filter(named -> named.type() == Principal.Type.ACCOUNT)
                            .filter(named -> named.accountId().equals(account))
                            .isPresent());
  }

  private Verdict holds(PolicyCondition condition) {
    var test = condition.test();
    var key = Ascii.toLowerCase(condition.key());
    var values = condition.values();
    var plain = test.replace("IfExists", "");
    if (!plain.matches("(String|Arn)(Not)?(Equals|Like)|Bool")) {
      return Verdict.MAYBE;
    }
    var isNegated = condition.isNegated();
    var value = context.get(key);
    if (value == null) {
      return principalType.equals("Service") && NOT_OF_SERVICES.contains(key)
          ? Verdict.of(isNegated || !plain.equals(test))
          : Verdict.MAYBE;
    }
    var isPattern = plain.endsWith("Like") || plain.startsWith("Arn");
    if (values.stream().anyMatch(it -> it.contains("${") || (isPattern && it.contains("?")))) {
      return Verdict.MAYBE;
    }
    return Verdict.of(
        (isPattern ? covers(values, value, false) : values.contains(value)) != isNegated);
  }

  private static boolean covers(List<String> patterns, String text, boolean ignoringCase) {
    UnaryOperator<String> fold = ignoringCase ? Ascii::toLowerCase : UnaryOperator.identity();
    return patterns.stream().anyMatch(it -> Wildcards.covers(fold.apply(it), fold.apply(text)));
  }

  private static List<String> texts(JsonNode node) {
    return Grants.texts(node).toList();
  }
}
