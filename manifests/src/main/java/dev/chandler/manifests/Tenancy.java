package dev.chandler.manifests;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Adoption;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reason;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one namespace may do in one Account. */
public final class Tenancy {
  private final String accountName;
  private final AccountSpec account;
  private final ProvidesAccount logic;
  private final String namespace;
  private final Predicate<@Nullable NamespaceSelector> selected;

  Tenancy(
      String accountName,
      AccountSpec account,
      ProvidesAccount logic,
      String namespace,
      Predicate<@Nullable NamespaceSelector> selected) {
    this.accountName = accountName;
    this.account = account;
    this.logic = logic;
    this.namespace = namespace;
    this.selected = selected;
  }

  public boolean isAdmitted() {
    return selected.test(account.namespaces());
  }

  /** The failure that stalls an object whose namespace the Account does not admit. */
  public Failure refusal() {
    return Failure.permanent(
        Reason.NamespaceNotAdmitted,
        "Account " + accountName + " does not admit namespace " + namespace,
        "Its spec.namespaces must select this namespace's labels.");
  }

  /** What the Account grants this namespace, as further outputs of the Account. */
  public Outputs grants() {
    return logic.grants(account, selected);
  }

  public String namespace() {
    return namespace;
  }

  /** The names that this namespace's objects of a kind may adopt, each of which may end with *. */
  public List<String> adoptable(String kind) {
    return AccountSpec.Adoptable.patterns(account, kind, selected);
  }

  public boolean mayAdopt(String kind, String name) {
    return account.adoptable().stream().anyMatch(it -> it.covers(kind, name, selected));
  }

  /** Whether an object of this namespace asks to adopt its resource, and whether it may. */
  public Adoption adoption(String kind, CloudSpec spec) {
    var name = spec.name();
    if (!spec.adopts() || name == null) {
      return Adoption.NOT_ASKED;
    }
    return mayAdopt(kind, name) ? Adoption.ALLOWED : Adoption.FORBIDDEN;
  }

  /**
   * Whether a cluster-scoped object adopts its resource. Such an object belongs to the platform
   * team, and may adopt whatever it names.
   */
  public static Adoption adoptionByThePlatform(Object spec) {
    return spec instanceof ManagedSpec managed && !(spec instanceof CloudSpec) && managed.adopts()
        ? Adoption.ALLOWED
        : Adoption.NOT_ASKED;
  }
}
