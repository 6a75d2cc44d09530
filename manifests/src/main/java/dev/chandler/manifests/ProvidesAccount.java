package dev.chandler.manifests;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.Outputs;
import dev.chandler.core.kind.RolledOutSettings;
import java.util.function.Predicate;

/** The logic of the kind Account. An Account has the output {@code accountId}. */
public interface ProvidesAccount extends RolledOutSettings<AccountSpec> {
  /**
   * What the Account grants one namespace. Objects in that namespace get the grants among the
   * Account's outputs.
   *
   * @param selected says whether a selector selects that namespace
   */
  Outputs grants(AccountSpec spec, Predicate<NamespaceSelector> selected);

  /**
   * Whether the newest outputs take access away from resources that were created with the older
   * outputs.
   */
  boolean withdraws(Outputs older, Outputs newest);
}
