package dev.chandler.aws.logical;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.CloudSpec;
import dev.chandler.aws.CloudNames;
import dev.chandler.core.Address;
import dev.chandler.core.Adoption;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import dev.chandler.core.StepContext;
import java.util.Optional;

/** Names in a server that no other object gets. */
final class SqlNames {
  /** MySQL's limit on a user's name, less the suffix of a login. */
  private static final int MAX_LENGTH = 30;

  private SqlNames() {}

  /**
   * {@code namespace_name_hash}, which needs no quotes in SQL. It has no prefix from the Account,
   * since the server is what the Account owns. PostgreSQL and RDS keep some prefixes for
   * themselves.
   */
  static String of(Address address) {
    var name = CloudNames.deriveLettered(null, address, MAX_LENGTH).replace('-', '_');
    return name.matches("(pg_|rds).*")
        ? "c" + CloudNames.derive(null, address, MAX_LENGTH - 1).replace('-', '_')
        : name;
  }

  /** An object's own name, which stays the same if the object moves. */
  static String of(BlueprintContext context) {
    return context.saved().getOrDefault("name", of(context.address()));
  }

  /**
   * The name of the existing database or login that a spec names, if it names one.
   *
   * @throws Failure if the object's state is that of another name
   */
  static Optional<String> adopted(CloudSpec spec, BlueprintContext context) {
    var derived = of(context);
    var name = requireNonNullElse(spec.name(), derived);
    context
        .proven()
        .text("name")
        .filter(it -> !it.equals(name))
        .ifPresent(
            it -> {
              throw Failure.invalid(
                  "spec.name",
                  "this object's state holds " + it,
                  "Set it to that, or give the object another name.");
            });
    return Optional.of(name).filter(it -> !it.equals(derived));
  }

  /**
   * Checks that an object may take over a database or a login.
   *
   * @throws Failure if it may not
   */
  static void checkMayAdopt(String name, StepContext context) {
    if (context.adoption() == Adoption.NOT_ASKED) {
      throw Failure.invalid(
          "spec.name",
          "is only for spec.adopt, since Chandler chooses the names in a server",
          "Declare this object again without it, or set spec.adopt.");
    }
    if (context.adoption() == Adoption.FORBIDDEN) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "The Account does not let this namespace adopt " + name,
          "Its spec.adoptable must list that name, with the kind "
              + context.ledger().address().kind()
              + ".");
    }
  }
}
