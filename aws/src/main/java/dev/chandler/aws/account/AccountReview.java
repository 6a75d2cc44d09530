package dev.chandler.aws.account;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a change to an Account's spec lets its namespaces do, or no longer do. */
final class AccountReview {
  private AccountReview() {}

  static Set<Impact> impactsOf(String field, JsonNode before, JsonNode after) {
    return switch (field) {
      case "namespaces" ->
          Impact.onAccess(
              !NamespaceSelector.covers(selector(before), selector(after)),
              !NamespaceSelector.covers(selector(after), selector(before)));
      case "permissionsBoundary" ->
          Impact.onAccess(!before.isMissingNode(), !after.isMissingNode());
      case "ephemeral" -> after.isMissingNode() ? Set.of() : Set.of(Impact.LOSES_DATA);
      case "adoptable", "clusters", "providers", "recipes" -> ofLists(before, after);
      default -> field.startsWith("allowed") ? ofLists(before, after) : Set.of();
    };
  }

  private static Set<Impact> ofLists(JsonNode before, JsonNode after) {
    return Impact.ofGrants(before.valueStream().toList(), after.valueStream().toList());
  }

  private static @Nullable NamespaceSelector selector(JsonNode written) {
    return written.isObject() ? Json.convert(written, NamespaceSelector.class) : null;
  }
}
