package dev.chandler.importers.estate;

import dev.chandler.api.AccountSpec;
import java.util.Map;
import java.util.Optional;

/**
 * Where the imported objects are to be applied.
 *
 * @param account the Account for the resources whose AWS account is not in {@code accounts}
 * @param accounts names of Accounts, by the id of the AWS account
 * @param known the specs of the Accounts that the importer has been given, by name
 */
public record Target(
    String namespace,
    String account,
    Map<String, String> accounts,
    Map<String, AccountSpec> known) {

  public static Target of(String namespace) {
    return new Target(namespace, "default", Map.of(), Map.of());
  }

  String accountFor(Optional<String> accountId) {
    return accountId.map(accounts::get).orElse(account);
  }

  public Optional<AccountSpec> specOf(String name) {
    return Optional.ofNullable(known.get(name));
  }
}
