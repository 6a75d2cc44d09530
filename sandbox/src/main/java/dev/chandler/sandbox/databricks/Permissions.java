package dev.chandler.sandbox.databricks;

import java.util.List;

/**
 * What a caller may do, according to one cache.
 *
 * @param identities the caller, and then its groups
 */
record Permissions(Account account, Cache cache, Principal caller, List<Principal> identities) {
  boolean isAccountAdmin() {
    return identities.stream().anyMatch(Principal::isAccountAdmin);
  }

  void requireAccountAdmin() {
    if (!isAccountAdmin()) {
      throw Refusal.denied("User is not an account admin for Account.");
    }
  }

  /** Requires a privilege. The securable's owner and the metastore's admin have every privilege. */
  void require(String privilege, Securable on) {
    if (!administers(on) && !owns(on) && !isGranted(privilege, on)) {
      throw lacks(privilege, on);
    }
  }

  /** Requires permission to change or delete the securable, or to grant privileges on it. */
  void requireControl(Securable it) {
    if (!controls(it)) {
      throw it.type() == Securable.Type.METASTORE
          ? Refusal.denied("User is not an owner of " + it.words() + ".")
          : lacks("MANAGE", it);
    }
  }

  boolean sees(Securable it) {
    return it.type() == Securable.Type.METASTORE
        || controls(it)
        || Privileges.on(it.type()).stream().anyMatch(privilege -> isGranted(privilege, it));
  }

  void requireSight(Securable it) {
    if (!sees(it)) {
      throw switch (it.type()) {
        case CATALOG, SCHEMA -> lacks("USE_" + it.type(), it);
        default -> Refusal.denied("User does not have any privileges on " + it.words() + ".");
      };
    }
  }

  private boolean controls(Securable it) {
    return administers(it)
        || it.lineage().stream().anyMatch(this::owns)
        || isGranted("MANAGE", it)
        || (it.type() == Securable.Type.STORAGE_CREDENTIAL && isAccountAdmin());
  }

  private boolean administers(Securable it) {
    return owns(it.metastore().self());
  }

  private boolean owns(Securable securable) {
    return identities.stream().anyMatch(it -> securable.isOwnedBy(it, cache));
  }

  private boolean isGranted(String privilege, Securable on) {
    var enough =
        privilege.equals("MANAGE") ? List.of(privilege) : List.of(privilege, Privileges.ALL);
    return on.lineage().stream()
        .anyMatch(
            level ->
                identities.stream()
                    .anyMatch(who -> enough.stream().anyMatch(it -> level.grants(who, it, cache))));
  }

  private static Refusal lacks(String privilege, Securable on) {
    return Refusal.denied(
        "User does not have " + privilege.replace('_', ' ') + " on " + on.words() + ".");
  }
}
