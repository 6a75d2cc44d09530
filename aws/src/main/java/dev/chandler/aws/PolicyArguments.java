package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import dev.chandler.core.Impact;
import dev.chandler.core.Review.Detail;
import dev.chandler.core.Review.Line;
import dev.chandler.core.Review.Sign;
import dev.chandler.tofu.PlannedResource;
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
                            before.getOrDefault(it, PolicyDocument.EMPTY),
                            after.getOrDefault(it, PolicyDocument.EMPTY)));
  }

  /** The provider copies into a role the policies that resources of their own have put there. */
  private boolean isCopy(String path) {
    return resource.isDeleted() && path.startsWith("inline_policy.");
  }

  private Stream<Detail> detail(String path, PolicyDocument before, PolicyDocument after) {
    var top = path.replaceFirst("\\..*", "");
    return resource.before().path(top).equals(resource.after().path(top))
        ? Stream.empty()
        : Stream.of(
            new Detail(path, Set.of(), new PolicyDiff(before, after, grantsNothing).lines()));
  }

  private static Detail unknown(String path) {
    var line = new Line(Sign.CHANGED, "its statements are known only after apply");
    return new Detail(path, Impact.EITHER_WAY, List.of(line));
  }

  /** By path. The policies in a list of blocks count as one, since the blocks have no order. */
  private static Map<String, PolicyDocument> policiesIn(JsonNode attributes) {
    var policies = new TreeMap<String, PolicyDocument>();
    collect("", attributes, policies);
    return policies;
  }

  private static void collect(String path, JsonNode value, Map<String, PolicyDocument> policies) {
    if (PolicyDiff.isPolicy(value.asText())) {
      policies.merge(path, PolicyDocument.of(value.asText()), PolicyDocument::plus);
    } else if (value.isArray()) {
      value.forEach(it -> collect(path, it, policies));
    } else {
      value.forEachEntry(
          (key, it) -> collect(path.isEmpty() ? key : path + "." + key, it, policies));
    }
  }
}
