package dev.chandler.operator.reconcile;

import dev.chandler.api.Account;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.util.Map;

/** What one namespace may do in one Account. */
record Tenancy(Account account, String namespace, Map<String, String> labels) {
  boolean isAdmitted() {
    var selector = account.getSpec().namespaces();
    return selector != null && selector.matches(labels);
  }

  Failure refusal() {
    return Failure.permanent(
        Reason.NamespaceNotAdmitted,
        "Account " + account.getMetadata().getName() + " does not admit namespace " + namespace,
        "Its spec.namespaces must select this namespace's labels.");
  }

  Adoption adoption(String kind, CloudSpec spec) {
    var name = spec.name();
    if (!spec.adopts() || name == null) {
      return Adoption.NOT_ASKED;
    }
    return account.getSpec().adoptable().stream().anyMatch(it -> it.allows(kind, name, labels))
        ? Adoption.ALLOWED
        : Adoption.FORBIDDEN;
  }
}
