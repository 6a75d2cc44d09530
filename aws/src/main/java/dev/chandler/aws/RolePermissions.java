package dev.chandler.aws;

import static dev.chandler.aws.CommonPermissions.ROLES;

import dev.chandler.api.AccountSpec;
import java.util.List;

/**
 * The permissions to manage roles. Every action that gives a role permissions or trusted principals
 * requires the role to have the permissions boundary, so the boundary limits Chandler too.
 */
public record RolePermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "roles";
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    var shaping =
        Permission.of(
            "iam",
            "AttachRolePolicy CreateRole PutRolePermissionsBoundary PutRolePolicy UpdateAssumeRolePolicy",
            ROLES);
    return List.of(
        spec.permissionsBoundary() == null
            ? shaping
            : shaping.when("StringEquals", "iam:PermissionsBoundary", "{boundary}"),
        Permission.of(
            "iam",
            """
                DeleteRole DeleteRolePolicy DetachRolePolicy GetRole GetRolePolicy ListAttachedRolePolicies
                ListInstanceProfilesForRole ListRolePolicies TagRole UntagRole UpdateRole
                UpdateRoleDescription
            """,
            ROLES),
        // For chandler import aws --tag. AWS's search by tag covers everything but roles.
        Permission.of("iam", "ListRoles", "*"),
        Permission.of("tag", "GetResources", "*"),
        // To see whether a policy that someone has attached grants, or only denies.
        Permission.of("iam", "GetPolicy GetPolicyVersion", ":{account}:policy/*"));
  }
}
