package dev.chandler.kinds.aws;

import static dev.chandler.kinds.aws.CommonRights.ROLES;

import dev.chandler.api.AccountSpec;
import java.util.List;

/**
 * The rights to manage roles. Whatever gives one rights or users depends on its boundary, which so
 * holds against us too.
 */
public record RoleRights() implements Need {
  @Override
  public String policy() {
    return "roles";
  }

  @Override
  public List<Right> rights(AccountSpec spec) {
    var shaping =
        Right.of(
            "iam",
            "AttachRolePolicy CreateRole PutRolePermissionsBoundary PutRolePolicy UpdateAssumeRolePolicy",
            ROLES);
    return List.of(
        spec.permissionsBoundary() == null
            ? shaping
            : shaping.when("StringEquals", "iam:PermissionsBoundary", "{boundary}"),
        Right.of(
            "iam",
            """
                DeleteRole DeleteRolePolicy DetachRolePolicy GetRole GetRolePolicy ListAttachedRolePolicies
                ListInstanceProfilesForRole ListRolePolicies TagRole UntagRole UpdateRole
                UpdateRoleDescription
            """,
            ROLES),
        // To see whether a policy that someone has attached grants, or only denies.
        Right.of("iam", "GetPolicy GetPolicyVersion", ":{account}:policy/*"));
  }
}
