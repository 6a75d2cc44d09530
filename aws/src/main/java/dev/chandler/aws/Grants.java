package dev.chandler.aws;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.chandler.api.Wildcards;
import dev.chandler.core.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What some policy statements allow or deny, as single grants of one action on one resource to one
 * principal. Statements that are written differently can then be compared. Where a comparison is in
 * doubt, its answer is no.
 */
public final class Grants {

  /** The test of a condition that holds if the key matches one of some patterns. */
  private static final String MATCHES = "matches";

  /** The keys whose values each name another caller, and so each make a grant of their own. */
  private static final Pattern CALLERS =
      Pattern.compile(".*:sub|aws:(source|principal)arn|.*/kubernetes-service-account");

  private static final Pattern OF_OBJECTS =
      Pattern.compile(
          "s3:((get|put|delete|restore|replicate)object.*|abortmultipartupload|listmultipartuploadparts)");
  private static final Pattern OF_BUCKETS = Pattern.compile("s3:(get|put|delete|list)bucket.*");
  private static final Pattern BUCKET = Pattern.compile("arn:[\\w-]+:s3:::[^/*?]+");
  private static final Pattern OBJECTS = Pattern.compile("arn:[\\w-]+:s3:::[^/*?]+/.*");
  private static final Pattern ROOT = Pattern.compile("arn:[\\w-]+:iam::(\\d{12}):root");
  private static final Set<String> UNDERSTOOD =
      Set.of("Sid", "Effect", "Principal", "Action", "Resource", "Condition");

  private record Condition(String test, String key, Set<String> values) {

    static Condition of(PolicyCondition written) {
      var test = written.test();
      var texts = Set.copyOf(written.values());
      var matches =
          test.matches("StringLike|Arn(Like|Equals)")
              || (test.equals("StringEquals")
                  && texts.stream().noneMatch(CharMatcher.anyOf("*?")::matchesAnyOf));
      return new Condition(matches ? MATCHES : test, Ascii.toLowerCase(written.key()), texts);
    }

    boolean followsFrom(Condition other) {
      return equals(other)
          || (key.equals(other.key)
              && test.equals(MATCHES)
              && other.test.equals(MATCHES)
              && other.values.stream().allMatch(it -> Wildcards.anyCovers(values, it)));
    }

    boolean namesServiceAccounts() {
      return key.endsWith(":sub")
          && values.stream().allMatch(it -> it.startsWith("system:serviceaccount:"));
    }

    /** Whether Chandler adds this condition by itself to what a spec asks for. */
    boolean isAddedIn(CloudAccount account) {
      return (key.endsWith(":aud") && values.equals(Set.of("sts.amazonaws.com")))
          || (key.equals("aws:sourceaccount")
              && test.matches(MATCHES + "|StringEqualsIfExists")
              && values.equals(Set.of(account.accountId())))
          || equals(new Condition("ArnNotEquals", "aws:principalarn", Set.of(account.principal())));
    }
  }

  private record Grant(
      String effect, String principal, String action, String resource, Set<Condition> conditions) {

    /**
     * S3 ignores an action on objects for a bucket's ARN, and the other way round. A service
     * account's token has no session tags.
     */
    boolean hasEffect() {
      return !(OF_OBJECTS.matcher(action).matches() && BUCKET.matcher(resource).matches())
          && !(OF_BUCKETS.matcher(action).matches() && OBJECTS.matcher(resource).matches())
          && !(action.equals("sts:tagsession")
              && conditions.stream().anyMatch(Condition::namesServiceAccounts));
    }

    Grant withoutAdditions(CloudAccount account) {
      var rest = conditions.stream().filter(it -> !it.isAddedIn(account)).collect(toSet());
      return new Grant(effect, principal, action, resource, rest);
    }
  }

  private record Parsed(
      String effect,
      List<String> principals,
      List<String> actions,
      List<String> resources,
      Set<Condition> conditions) {

    /** A statement with an element such as NotAction counts as one grant that equals no other. */
    static Parsed of(JsonNode statement) {
      var conditions = PolicyCondition.in(statement).stream().map(Condition::of).collect(toSet());
      var isUnderstood =
          statement.propertyStream().allMatch(it -> UNDERSTOOD.contains(it.getKey()));
      return new Parsed(
          isUnderstood ? statement.path("Effect").asText() : statement.toString(),
          orBlank(principalsIn(statement.path("Principal"))),
          orBlank(texts(statement.path("Action")).map(Ascii::toLowerCase)),
          orBlank(texts(statement.path("Resource"))),
          conditions);
    }

    private static Stream<String> principalsIn(JsonNode principal) {
      return (principal.isObject() ? principal.valueStream() : Stream.of(principal))
          .flatMap(Grants::texts)
          .map(it -> ROOT.matcher(it).replaceFirst("$1"));
    }

    private static List<String> orBlank(Stream<String> texts) {
      var all = texts.toList();
      return all.isEmpty() ? List.of("") : all;
    }

    Stream<Grant> grants() {
      var each = conditionsOfEachCaller();
      return Lists.cartesianProduct(principals, actions, resources).stream()
          .flatMap(
              it ->
                  each.stream()
                      .map(when -> new Grant(effect, it.get(0), it.get(1), it.get(2), when)))
          .filter(Grant::hasEffect);
    }

    private List<Set<Condition>> conditionsOfEachCaller() {
      var callers =
          conditions.stream()
              .filter(it -> it.test().equals(MATCHES) && CALLERS.matcher(it.key()).matches())
              .toList();
      if (callers.size() != 1) {
        return List.of(conditions);
      }
      var named = callers.getFirst();
      var others = Sets.difference(conditions, Set.of(named));
      return named.values().stream()
          .map(it -> Set.of(new Condition(MATCHES, named.key(), Set.of(it))))
          .map(it -> Set.copyOf(Sets.union(others, it)))
          .toList();
    }

    boolean implies(Grant grant) {
      return effect.equals(grant.effect())
          && (principals.contains(grant.principal()) || principals.contains("*"))
          && Wildcards.anyCovers(actions, grant.action())
          && Wildcards.anyCovers(resources, grant.resource())
          && conditions.stream()
              .allMatch(it -> grant.conditions().stream().anyMatch(it::followsFrom));
    }
  }

  private final List<Parsed> statements;

  private Grants(List<Parsed> statements) {
    this.statements = statements;
  }

  public static Grants of(PolicyDocument policy) {
    return new Grants(policy.statements().stream().map(Parsed::of).toList());
  }

  /** Whether these grants already do all that a statement does, and perhaps more. */
  public boolean imply(JsonNode statement) {
    return Parsed.of(statement)
        .grants()
        .allMatch(grant -> statements.stream().anyMatch(it -> it.implies(grant)));
  }

  /**
   * The statements of a policy that have only grants which are among these. They may lack a
   * condition that Chandler adds by itself, such as the one on a token's audience.
   */
  public PolicyDocument sameIn(PolicyDocument policy, CloudAccount account) {
    return policy.only(counterparts(policy, account)::containsKey);
  }

  /** For each of those statements, a digest of the grants among these that stand for it. */
  Map<JsonNode, String> counterparts(PolicyDocument policy, CloudAccount account) {
    var own =
        Multimaps.index(
            statements.stream().flatMap(Parsed::grants).iterator(),
            it -> it.withoutAdditions(account));
    var found = new HashMap<JsonNode, String>();
    for (var statement : policy.statements()) {
      var theirs = Parsed.of(statement).grants().map(it -> it.withoutAdditions(account)).toList();
      if (!theirs.isEmpty() && theirs.stream().allMatch(own::containsKey)) {
        var conditions =
            theirs.stream()
                .flatMap(it -> own.get(it).stream())
                .flatMap(it -> it.conditions().stream())
                .map(it -> it.test() + " " + it.key() + " " + new TreeSet<>(it.values()));
        found.put(statement, Json.digest(conditions.distinct().sorted().toList()).substring(0, 12));
      }
    }
    return found;
  }

  /** The values of an element, which a policy may write as one or as a list. */
  public static Stream<String> texts(JsonNode element) {
    return (element.isArray() ? element.valueStream() : Stream.of(element))
        .filter(it -> !it.isMissingNode())
        .map(JsonNode::asText);
  }
}
