package dev.chandler.aws;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.Review.Detail;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import dev.chandler.tofu.PlannedResource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reviews the policies among a resource's arguments. They are recognised by their content, so those
 * of any resource in any module are found.
 */
record PolicyArguments(PlannedResource resource, Predicate<StatementClauses> grantsNothing) {
  /** The arguments that are taken for policies while their content is unknown. */
  private static final Pattern NAMES =
      Pattern.compile("(.*\\.)?((assume_role_|access_|inline_)?polic(y|ies)|policy_document)");

  private static final Pattern NOT_OF_ACCESS =
      Pattern.compile(".*_(lifecycle|data_protection|scaling|backup)_policy");

  /** A policy with no version has this one. */
  private static final String FIRST_VERSION = "2008-10-17";

  Stream<Detail> details() {
    var before = policiesIn(resource.before());
    var after = policiesIn(resource.after());
    var unknown =
        Sets.filter(
            resource.unknown(),
            it ->
                before.containsKey(it)
                    || (NAMES.matcher(it).matches()
                        && !NOT_OF_ACCESS.matcher(resource.type()).matches()));
    return new TreeSet<>(Sets.union(Sets.union(before.keySet(), after.keySet()), unknown))
        .stream()
            .filter(it -> !resource.isComputed(it) && !isCopy(it))
            .flatMap(
                it ->
                    resource.isUnknown(it)
                        ? Stream.of(unknown(it))
                        : detail(
                            it,
                            before.getOrDefault(it, List.of()),
                            after.getOrDefault(it, List.of())));
  }

  /** The provider copies into a role the policies that resources of their own have put there. */
  private boolean isCopy(String path) {
    return resource.isDeleted() && path.startsWith("inline_policy.");
  }

  private Stream<Detail> detail(String path, List<String> before, List<String> after) {
    var top = path.replaceFirst("\\..*", "");
    if (resource.before().path(top).equals(resource.after().path(top))) {
      return Stream.empty();
    }
    var diff = new PolicyDiff(joined(before), joined(after), grantsNothing);
    return Stream.of(new Detail(path, Set.of(), diff.lines(versions(before), versions(after))));
  }

  private static PolicyDocument joined(List<String> policies) {
    return policies.stream()
        .map(PolicyDocument::of)
        .reduce(PolicyDocument.EMPTY, PolicyDocument::plus);
  }

  private static String versions(List<String> policies) {
    return policies.stream()
        .map(it -> Json.read(it).path("Version").asText(FIRST_VERSION))
        .distinct()
        .sorted()
        .collect(joining(" and "));
  }

  private static Detail unknown(String path) {
    var line = new Line(Sign.CHANGED, "its statements are known only after apply");
    return new Detail(path, Impact.EITHER_WAY, List.of(line));
  }

  /** By path. The policies in a list of blocks count as one, since the blocks have no order. */
  private static Map<String, List<String>> policiesIn(JsonNode attributes) {
    var policies = new TreeMap<String, List<String>>();
    collect("", attributes, policies);
    return policies;
  }

  private static void collect(String path, JsonNode value, Map<String, List<String>> policies) {
    if (PolicyDiff.isPolicy(value.asText())) {
      policies.computeIfAbsent(path, _ -> new ArrayList<>()).add(value.asText());
    } else if (value.isArray()) {
      value.forEach(it -> collect(path, it, policies));
    } else {
      value.forEachEntry(
          (key, it) -> collect(path.isEmpty() ? key : path + "." + key, it, policies));
    }
  }
}
