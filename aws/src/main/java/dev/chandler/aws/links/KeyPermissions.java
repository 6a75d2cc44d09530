package dev.chandler.aws.links;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.CommonPermissions;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.Permission;
import java.util.List;

/** The permissions to read a key's policy, in order to prove that a link works under that key. */
public record KeyPermissions() implements IamRequirement {
  @Override
  public String policy() {
    return "queues";
  }

  @Override
  public List<Permission> permissions(AccountSpec spec) {
    return List.of(
        Permission.of("kms", "DescribeKey GetKeyPolicy", CommonPermissions.HERE + "key/{any}"));
  }
}
