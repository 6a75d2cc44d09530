package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.ObjectNames;
import java.util.Map;
import java.util.Optional;

/**
 * What the user asked for.
 *
 * @param accounts the names of Accounts, by the tree's name for the AWS account
 */
public record ImportOptions(
    Optional<String> cluster,
    Optional<String> namespace,
    Map<String, String> accounts,
    boolean acceptChanges) {
  /**
   * Whether the filters select a namespace. A name that could not be read matches every filter,
   * since a filter would otherwise hide the error.
   */
  boolean select(String itsCluster, String itsNamespace) {
    return admits(cluster, itsCluster) && admits(namespace, itsNamespace);
  }

  private static boolean admits(Optional<String> filter, String name) {
    return name.isEmpty() || filter.map(name::equals).orElse(true);
  }

  String accountFor(AwsAccount account) {
    return accounts.getOrDefault(account.name(), ObjectNames.valid(account.name()));
  }
}
