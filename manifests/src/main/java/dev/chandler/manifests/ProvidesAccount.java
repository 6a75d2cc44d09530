package dev.chandler.manifests;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Outputs;
import dev.chandler.core.kind.RolledOutSettings;
import java.util.function.Predicate;

/** The logic of the kind Account. It has the output {@code accountId}. */
public interface ProvidesAccount extends RolledOutSettings<AccountSpec> {
  /**
   * What the Account grants one namespace. Objects there get these among the Account's outputs.
   *
   * @param selected says whether a selector selects that namespace
   */
  Outputs grants(AccountSpec spec, Predicate<NamespaceSelector> selected);

  /** Whether the newest outputs take access away from what was made with the older. */
  boolean withdraws(Outputs older, Outputs newest);
}
