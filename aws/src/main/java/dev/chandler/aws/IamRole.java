package dev.chandler.aws;

import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.List;

/**
 * The resources of a role that a kind creates for a service, under the Account's permissions
 * boundary.
 */
public final class IamRole {
  private IamRole() {}

  /** The role alone, with no permissions. */
  public static Resource of(String label, Placement place, List<Statement> trust) {
    var arguments =
        Block.of("name", place.name())
            .and("assume_role_policy", Statement.document(trust))
            .and("permissions_boundary", place.account().permissionsBoundary())
            .and("tags", place.tags());
    return new Resource("aws_iam_role", label, arguments).foundBy(new RoleLookup(place));
  }

  /** The role, and its inline policy. */
  public static List<Resource> withPermissions(
      String label, Placement place, List<Statement> trust, List<Statement> permissions) {
    var role = of(label, place, trust);
    var policy =
        Block.of("role", role.attribute("id"))
            .and("name", "access")
            .and("policy", Statement.document(permissions));
    return List.of(role, new Resource("aws_iam_role_policy", label, policy));
  }
}
