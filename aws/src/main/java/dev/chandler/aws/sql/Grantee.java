package dev.chandler.aws.sql;

import dev.chandler.core.Impact;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One object's rights in one database.
 *
 * @param role the name that is derived from the object's address
 * @param adopted the name of the login that existed before the object did, if any
 * @param owner the {@code role} of the database's owner
 */
public record Grantee(
    String role,
    @Nullable String adopted,
    String database,
    String owner,
    Rights rights,
    boolean usesIam,
    int connectionLimit) {

  /** What a grantee may do. */
  public enum Rights {
    READ,
    READ_WRITE,
    OWN
  }

  /** An owner's login comes with its database, and so gives nobody anything that exists. */
  public Set<Impact> impactsOfNewLogin() {
    return Impact.onAccess(rights != Rights.OWN, false);
  }
}
