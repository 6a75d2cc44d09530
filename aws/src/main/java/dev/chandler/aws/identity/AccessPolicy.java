package dev.chandler.aws.identity;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.manifests.Kinds;
import java.util.ArrayList;
import java.util.List;

/** The least-privilege policy that gives an Identity its access. */
final class AccessPolicy {
  /** IAM's limit on the total length of a role's inline policies. */
  private static final int MAX_LENGTH = 10_240;

  private AccessPolicy() {}

  /** The statements, grouped in the order of the kinds, whatever the order of the entries. */
  static List<Statement> statements(
      Kinds kinds, List<Access> access, List<IdentitySpec.InlineStatement> written) {
    var statements = new ArrayList<Statement>();
    for (var kind : kinds.all()) {
      if (kind.logic() instanceof AccessTarget target) {
        statements.addAll(target.statements(access));
      }
    }
    written.forEach(it -> statements.add(Statement.of(it)));
    return statements;
  }

  static String document(PolicyDocument policy) {
    return policy.isEmpty() ? Statement.document(List.of(Statement.NO_ACCESS)) : policy.document();
  }

  static void checkLength(PolicyDocument policy, IdentitySpec spec) {
    int length = policy.document().length();
    if (length > MAX_LENGTH) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          (spec.statements().isEmpty() ? "spec.access" : "spec.statements")
              + ": needs a policy of "
              + length
              + " characters, and IAM allows "
              + MAX_LENGTH,
          "Split the access between two Identities.");
    }
  }
}
