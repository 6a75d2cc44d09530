package dev.chandler.sandbox.cloud;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.primitives.Ints;
import dev.chandler.sandbox.api.Api;
import dev.chandler.sandbox.api.Trees;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * IAM's SimulatePrincipalPolicy, which moto lacks. It decides as the gateway does for a real call.
 */
record Simulation(Api iam, Directory directory) {
  static final String ACTION = "SimulatePrincipalPolicy";

  /** IAM may give fewer results than were asked for, so a client must always follow the marker. */
  private static final int PAGE = 20;

  private static final List<String> NOT_SIMULATED =
      List.of(
          "CallerArn",
          "PermissionsBoundaryPolicyInputList",
          "PolicyInputList",
          "ResourceHandlingOption",
          "ResourceOwner",
          "ResourcePolicy");

  Reply answer(Call call) throws IOException {
    var input = iam.input(call.request());
    for (var member : NOT_SIMULATED) {
      if (input.has(member)) {
        throw invalid("The sandbox does not simulate " + member);
      }
    }
    var principal = principal(call, input.path("PolicySourceArn").asText());
    var actions = actions(input);
    var start = Ints.tryParse(input.path("Marker").asText("0"));
    if (start == null || start < 0 || start >= actions.size()) {
      throw invalid("Invalid Marker.");
    }
    int end = Math.min(actions.size(), start + Math.min(PAGE, input.path("MaxItems").asInt(PAGE)));
    var results = new ArrayList<Map<String, Object>>();
    for (var action : actions.subList(start, end)) {
      results.add(result(principal, action, input));
    }
    var reply = new HashMap<String, Object>();
    reply.put("EvaluationResults", results);
    reply.put("IsTruncated", end < actions.size());
    if (end < actions.size()) {
      reply.put("Marker", Integer.toString(end));
    }
    return iam.reply(ACTION, reply);
  }

  private Caller principal(Call call, String arn) throws IOException {
    if (!arn.matches("arn:aws:iam::" + call.account() + ":(role|user)/.+")) {
      throw invalid("Invalid Entity Arn: " + arn + " is no user or role of this account");
    }
    var isUser = arn.contains(":user/");
    var exists =
        isUser
            ? List.of(Keys.ADMIN, Keys.OPERATOR).contains(Caller.nameOf(arn))
            : directory.role(arn).isPresent();
    if (!exists) {
      throw new Refused(404, "NoSuchEntity", Caller.nameOf(arn) + " cannot be found.");
    }
    return new Caller(arn, isUser ? "" : "simulation");
  }

  private static List<String> actions(JsonNode input) {
    var actions = Trees.strings(input.path("ActionNames"));
    if (actions.isEmpty() || !actions.stream().allMatch(it -> it.matches("[\\w-]+:[\\w*]+"))) {
      throw invalid("Invalid Input Actions: each must be a service, a colon and an action");
    }
    if (actions.stream().map(it -> it.contains("*")).distinct().count() > 1) {
      throw invalid(
          "Invalid Input Actions: " + actions + " require different authorization information.");
    }
    return actions;
  }

  /**
   * Simulates one action, using only the context keys in the request. The overall decision is the
   * least permissive one among the resources.
   */
  private Map<String, Object> result(Caller principal, String action, JsonNode input)
      throws IOException {
    var context = new HashMap<String, String>();
    for (var entry : input.path("ContextEntries")) {
      context.put(
          entry.path("ContextKeyName").asText().toLowerCase(Locale.ROOT),
          entry.at("/ContextKeyValues/0").asText());
    }
    var given = Trees.strings(input.path("ResourceArns"));
    var boundary = directory.role(principal.principal()).map(Directory.Role::boundary).orElse(null);
    var verdicts = new ArrayList<Authorizer.Verdict>();
    var each = new ArrayList<Map<String, Object>>();
    var withinBoundary = true;
    for (var resource : given.isEmpty() ? List.of("*") : given) {
      var question = new Policy.Question(principal, action, resource, context);
      verdicts.add(new Authorizer(directory).ownPolicies(principal, question));
      each.add(
          Map.of("EvalResourceName", resource, "EvalResourceDecision", word(verdicts.getLast())));
      withinBoundary &= boundary == null || boundary.permits(question);
    }
    var result = new HashMap<String, Object>();
    result.put("EvalActionName", action);
    result.put("EvalDecision", word(Collections.max(verdicts)));
    result.put("ResourceSpecificResults", each);
    result.put("OrganizationsDecisionDetail", Map.of("AllowedByOrganizations", true));
    if (boundary != null) {
      result.put(
          "PermissionsBoundaryDecisionDetail",
          Map.of("AllowedByPermissionsBoundary", withinBoundary));
    }
    return result;
  }

  private static String word(Authorizer.Verdict verdict) {
    return switch (verdict) {
      case ALLOWED -> "allowed";
      case SILENT -> "implicitDeny";
      case DENIED -> "explicitDeny";
    };
  }

  private static Refused invalid(String message) {
    return new Refused(400, "InvalidInput", message);
  }
}
