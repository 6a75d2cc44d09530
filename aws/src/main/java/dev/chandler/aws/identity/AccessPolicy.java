package dev.chandler.aws.identity;

import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AccessTarget;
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

  /**
   * Builds the policy. Statements are grouped in the order of the kinds, whatever the order of the
   * entries.
   */
  static String document(
      Kinds kinds, List<Access> access, List<IdentitySpec.InlineStatement> written) {
    var statements = new ArrayList<Statement>();
    for (var kind : kinds.all()) {
      if (kind.logic() instanceof AccessTarget target) {
        statements.addAll(target.statements(access));
      }
    }
    written.forEach(it -> statements.add(Statement.of(it)));
    if (statements.isEmpty()) {
      // A policy needs a statement, and everyone may make this call anyway.
      statements.add(Statement.allow(List.of("sts:GetCallerIdentity"), List.of("*")));
    }
    var document = Statement.document(statements);
    if (document.length() > MAX_LENGTH) {
      throw Failure.permanent(
          Reason.InvalidSpec,
          (written.isEmpty() ? "spec.access" : "spec.statements")
              + ": needs a policy of "
              + document.length()
              + " characters, and IAM allows "
              + MAX_LENGTH,
          "Split the access between two Identities.");
    }
    return document;
  }
}
