package dev.chandler.kinds.identity;

import dev.chandler.api.IdentitySpec;
import dev.chandler.core.Job;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.kinds.aws.AwsStackStep;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.aws.Statement;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;

/** The role, which only Chandler's own principal may assume, and its one policy. */
record RoleStep(IdentitySpec spec, Placement place, String policy) implements AwsStackStep {
  @Override
  public Stack stack() {
    var account = place.account();
    var trust =
        new Statement(
            "Allow", Map.of("AWS", account.principal()), List.of("sts:AssumeRole"), null, null);
    var arguments =
        Block.of("name", place.name())
            .and("assume_role_policy", Statement.document(List.of(trust)))
            .and("permissions_boundary", account.permissionsBoundary())
            .and("tags", place.tags());
    var role =
        new Resource("aws_iam_role", "this", IdentityKind.OVERRIDES.addTo(arguments, spec))
            .foundBy(new RoleLookup(place));
    // By the id, which a replacement makes unknown, so that the new role gets its policy too.
    var access = Block.of("name", "access").and("role", role.attribute("id")).and("policy", policy);
    return new Stack(
        account.provider(),
        List.of(role, new Resource("aws_iam_role_policy", "access", access)),
        Map.of());
  }

  /** The next stage proves the role by using it. */
  @Override
  public Progress prove(Job job, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
