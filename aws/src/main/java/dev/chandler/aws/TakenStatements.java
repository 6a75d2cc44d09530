package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.tofu.Resource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;

/**
 * The statements that a policy had when its resource was adopted, and that the spec has stated too.
 * Chandler does not write those again. It takes them over, so that leaving one out of the spec
 * removes it from the policy.
 *
 * @param held those that the spec states now
 * @param withdrawn those that it no longer states
 */
public record TakenStatements(PolicyDocument held, PolicyDocument withdrawn) {

  public static final TakenStatements NONE =
      new TakenStatements(PolicyDocument.EMPTY, PolicyDocument.EMPTY);

  /** The name of a resource's own policy, or of a role's trust policy. */
  public static final String MAIN = "";

  private static final String POLICIES = "policies";
  private static final String SAVED = "taken/";

  /** Adds a policy to what a kind has observed of a resource that is to be adopted. */
  public static ObjectNode observe(ObjectNode found, String name, String document) {
    SpecHistory.beyondTheSpec(found)
        .withObjectProperty(POLICIES)
        .put(name, PolicyDocument.of(document).only(it -> !KeptStatements.isOwn(it)).document());
    return found;
  }

  /** The names of the policies that were observed. */
  public static List<String> names(BlueprintContext context) {
    return observed(context).propertyStream().map(Map.Entry::getKey).sorted().toList();
  }

  private static JsonNode observed(BlueprintContext context) {
    return Objects.requireNonNullElse(context.adoptedWith(), MissingNode.getInstance())
        .path(SpecHistory.BEYOND_THE_SPEC)
        .path(POLICIES);
  }

  /**
   * Compares one observed policy with what is wanted now.
   *
   * @param save the blueprint's saved values, which keep the digests of what has been taken over
   */
  public static TakenStatements of(
      String name,
      List<Statement> wanted,
      CloudAccount account,
      BlueprintContext context,
      Map<String, String> save) {
    var found = PolicyDocument.of(observed(context).path(name).asText(""));
    if (found.isEmpty()) {
      return NONE;
    }
    var held = Grants.of(PolicyDocument.from(wanted)).sameIn(found, account);
    // A spec that was edited before its adoption had been applied has taken nothing over.
    var earlier =
        context.proven().values().isEmpty() ? "" : context.saved().getOrDefault(SAVED + name, "");
    var taken = new TreeSet<>(Splitter.on(' ').omitEmptyStrings().splitToList(earlier));
    taken.addAll(Lists.transform(held.statements(), TakenStatements::digest));
    save.put(SAVED + name, String.join(" ", taken));
    return new TakenStatements(held, found.only(it -> taken.contains(digest(it)) && !held.has(it)));
  }

  private static String digest(JsonNode statement) {
    return Json.digest(statement).substring(0, 12);
  }

  public boolean isEmpty() {
    return held.isEmpty() && withdrawn.isEmpty();
  }

  /** Fits a policy's resource to the statements that the policy has now. */
  public Resource refit(Resource resource, JsonNode present) {
    return KeptStatements.refit(resource, present, withdrawn);
  }
}
