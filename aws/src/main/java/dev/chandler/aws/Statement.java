package dev.chandler.aws;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.chandler.api.IdentitySpec;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A statement of an IAM or resource policy. */
@JsonNaming(PropertyNamingStrategies.UpperCamelCaseStrategy.class)
public record Statement(
    String effect,
    @Nullable Object principal,
    List<String> action,
    @Nullable List<String> resource,
    @Nullable Map<String, Map<String, Object>> condition) {
  public static final String ACTION = "\\*|[\\w*?-]+:[\\w*?]+";

  public static final List<String> ASSUME_WITH_TAGS = List.of("sts:AssumeRole", "sts:TagSession");

  public static final String PRINCIPAL_ARN = "aws:PrincipalArn";

  /** For a role with no access. A policy needs a statement, and everyone may make this call. */
  public static final Statement NO_ACCESS = allow(List.of("sts:GetCallerIdentity"), List.of("*"));

  /** Denies plain HTTP. AWS services are exempt, since AWS hides the transport of their calls. */
  public static Statement denyingPlainHttp(List<String> actions, List<String> resources) {
    var plainHttp =
        Map.<String, Object>of(
            "aws:SecureTransport", "false", "aws:PrincipalIsAWSService", "false");
    return new Statement("Deny", "*", actions, resources, Map.of("Bool", plainHttp));
  }

  /**
   * A statement that changes nothing, for a policy that others also write to. A policy cannot be
   * empty, and deleting it would delete their statements too.
   */
  public static Statement placeholder(String action, String resource, CloudAccount account) {
    return allow(List.of(action), List.of(resource))
        .to("AWS", List.of(Principal.rootOf(account.partition(), account.accountId())));
  }

  public static Statement allow(List<String> actions, List<String> resources) {
    return new Statement("Allow", null, actions, resources, null);
  }

  /**
   * A trust policy statement that lets a principal assume a role.
   *
   * @param type {@code AWS} or {@code Service}
   * @param principal one principal, or a list of them
   */
  public static Statement assumedBy(String type, Object principal) {
    return new Statement("Allow", Map.of(type, principal), List.of("sts:AssumeRole"), null, null);
  }

  /**
   * A trust policy statement for Chandler's own principals. An operator on Pod Identity has
   * transitive session tags, and STS then asks for {@code sts:TagSession} at every later hop.
   */
  public static Statement assumedByChandler(Object principal) {
    return new Statement("Allow", Map.of("AWS", principal), ASSUME_WITH_TAGS, null, null);
  }

  /** A service's actions, from their names with white space between them. */
  public static List<String> actions(String service, String spaced) {
    return Splitter.on(CharMatcher.whitespace())
        .omitEmptyStrings()
        .splitToStream(spaced)
        .map(it -> service + ":" + it)
        .toList();
  }

  public Statement when(Map<String, Map<String, Object>> conditions) {
    return new Statement(effect, principal, action, resource, conditions);
  }

  /** This statement, for principals of a type such as {@code AWS} or {@code Service}. */
  public Statement to(String type, List<String> names) {
    return new Statement(effect, Map.of(type, List.copyOf(names)), action, resource, condition);
  }

  /** This statement, for services that act for these resources of one AWS account. */
  public Statement toServices(List<String> services, String accountId, List<String> sourceArns) {
    return to("Service", services)
        .and("StringEquals", "aws:SourceAccount", List.of(accountId))
        .and("ArnEquals", "aws:SourceArn", sourceArns);
  }

  /** The roles to which a condition limits this statement. */
  public List<String> roles() {
    var value =
        condition == null ? null : condition.getOrDefault("ArnEquals", Map.of()).get(PRINCIPAL_ARN);
    return value instanceof List<?> arns ? Lists.transform(arns, String::valueOf) : List.of();
  }

  /** This statement, limited to these roles in place of any others. */
  public Statement forRoles(List<String> arns) {
    return onlyAmong("ArnEquals", PRINCIPAL_ARN, arns);
  }

  /** This statement with a further condition. Values that it has for the same test and key stay. */
  public Statement and(String test, String key, List<String> values) {
    var earlier = condition == null ? null : condition.getOrDefault(test, Map.of()).get(key);
    var kept = earlier instanceof List<?> list ? list.stream() : Stream.ofNullable(earlier);
    return onlyAmong(
        test, key, Stream.concat(kept.map(String::valueOf), values.stream()).distinct().toList());
  }

  /** This statement with a further condition, in place of any with the same test and key. */
  Statement onlyAmong(String test, String key, List<String> values) {
    var all = new TreeMap<>(requireNonNullElse(condition, Map.of()));
    var keys =
        new TreeMap<String, Object>(
            Maps.filterKeys(all.getOrDefault(test, Map.of()), it -> !it.equalsIgnoreCase(key)));
    keys.put(key, List.copyOf(values));
    all.put(test, keys);
    return when(all);
  }

  /** A statement as a user wrote it in a spec. */
  public static Statement of(IdentitySpec.InlineStatement written) {
    return new Statement(
            written.effect().name(), null, written.actions(), written.resources(), null)
        .when(written.conditions());
  }

  /** This statement, with conditions as a user wrote them. */
  Statement when(List<IdentitySpec.Condition> written) {
    var conditions = new TreeMap<String, Map<String, Object>>();
    written.forEach(
        it ->
            conditions.computeIfAbsent(it.test(), _ -> new TreeMap<>()).put(it.key(), it.values()));
    return conditions.isEmpty() ? this : when(conditions);
  }

  /** A policy document, with no white space. */
  public static String document(List<Statement> statements) {
    return Json.write(Map.of("Version", "2012-10-17", "Statement", statements));
  }

  /** A value of {@code kms:ViaService}, whose suffix is the same in every partition. */
  public static String viaService(String service, String region) {
    return service + "." + region + ".amazonaws.com";
  }
}
