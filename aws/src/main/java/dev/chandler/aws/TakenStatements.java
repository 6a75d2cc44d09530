package dev.chandler.aws;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.api.ReportableSpec;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.tofu.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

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
  private static final String SPEC = "spec";
  private static final String SAVED = "taken/";

  /**
   * Adds its policies to what a kind has observed of a resource that is to be adopted.
   *
   * @param documents by the name of the policy
   */
  public static ObjectNode observe(ObjectNode found, Object spec, Map<String, String> documents) {
    var policies =
        SpecHistory.beyondTheSpec(found).put(SPEC, Json.digest(spec)).putObject(POLICIES);
    new TreeMap<>(documents)
        .forEach(
            (name, text) ->
                policies.put(
                    name,
                    PolicyDocument.of(text).only(it -> !KeptStatements.isOwn(it)).document()));
    return found;
  }

  /** The names of the policies that were observed. */
  public static List<String> names(BlueprintContext context) {
    return observed(context)
        .path(POLICIES)
        .propertyStream()
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** One policy as it was observed. Empty if there was none. */
  public static PolicyDocument found(String name, BlueprintContext context) {
    return PolicyDocument.of(observed(context).path(POLICIES).path(name).asText(""));
  }

  private static JsonNode observed(BlueprintContext context) {
    return Objects.requireNonNullElse(context.adoptedWith(), MissingNode.getInstance())
        .path(SpecHistory.BEYOND_THE_SPEC);
  }

  /**
   * A key for a saved value that is to count only if the spec which led to it was applied. A
   * resource is observed again, with the newest spec, until its adoption has been applied.
   */
  public static String savedKey(Object subject, BlueprintContext context) {
    return SAVED
        + Json.digest(List.of(observed(context).path(SPEC).asText(), subject)).substring(0, 16);
  }

  /**
   * Where to save what a spec takes over. A spec that only reports is never applied, so it takes
   * nothing over, and gets a map that is thrown away.
   */
  public static Map<String, String> savedIn(Map<String, String> save, Object spec) {
    return ReportableSpec.reports(spec) ? new TreeMap<>() : save;
  }

  /**
   * Compares one observed policy with what is wanted now. A statement is held only for as long as
   * the spec states it in the same way, so that a further condition makes Chandler write its own.
   *
   * @param save the blueprint's saved values, which say what has been taken over
   */
  public static TakenStatements of(
      String name,
      List<Statement> wanted,
      CloudAccount account,
      BlueprintContext context,
      Map<String, String> save) {
    var found = found(name, context);
    if (found.isEmpty()) {
      return NONE;
    }
    var same = Grants.of(PolicyDocument.from(wanted)).counterparts(found, account);
    var held = new ArrayList<JsonNode>();
    var withdrawn = new ArrayList<JsonNode>();
    for (var statement : found.statements()) {
      var key = savedKey(List.of(name, statement), context);
      var form = same.get(statement);
      if (form != null && form.equals(context.saved().getOrDefault(key, form))) {
        save.put(key, form);
        held.add(statement);
      } else if (context.saved().containsKey(key)) {
        withdrawn.add(statement);
      }
    }
    return new TakenStatements(new PolicyDocument(held), new PolicyDocument(withdrawn));
  }

  public boolean isEmpty() {
    return held.isEmpty() && withdrawn.isEmpty();
  }

  /** Fits a policy's resource to the statements that the policy has now. */
  public Resource refit(Resource resource, JsonNode present) {
    return KeptStatements.refit(resource, present, withdrawn);
  }
}
