package dev.chandler.aws;

import dev.chandler.api.IdentitySpec;
import dev.chandler.core.Lineage;
import dev.chandler.core.Outputs;
import java.util.List;

/** A kind that an Identity can be given access to. */
public interface AccessTarget {
  /**
   * Looks up one entry that names an object of this kind.
   *
   * @param outputs the named object's outputs
   * @param identity the Identity that has the entry
   * @throws Failure if the object cannot be used in that way
   */
  Access access(IdentitySpec.Access entry, Outputs outputs, Lineage identity);

  /**
   * The least-privilege statements that grant access to this kind. Entries for other kinds are
   * ignored.
   */
  List<Statement> statements(List<Access> all);
}
