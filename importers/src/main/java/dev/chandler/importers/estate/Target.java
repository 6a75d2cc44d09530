package dev.chandler.importers.estate;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.Api;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.CommandFailure;
import java.util.HashMap;
import java.util.List;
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

  /**
   * Reads a command's flags.
   *
   * @param accounts each an Account's name, or an AWS account's id, an equals sign and a name
   */
  public static Target of(String namespace, List<String> accounts, Map<String, AccountSpec> known) {
    if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new CommandFailure(
          "--namespace: "
              + namespace
              + " is not a namespace's name, which has up to 63 lower-case letters, digits and hyphens");
    }
    var others = known.size() == 1 ? known.keySet().iterator().next() : CloudSpec.DEFAULT_ACCOUNT;
    var byId = new HashMap<String, String>();
    for (var each : accounts) {
      var name = each.replaceFirst("^[0-9]{12}=", "");
      if (!name.matches(Api.OBJECT_NAME)) {
        throw new CommandFailure(
            "--account: " + each + " must be an Account's name, or twelve digits, = and a name");
      }
      if (name.equals(each)) {
        others = name;
      } else {
        byId.put(each.substring(0, each.indexOf('=')), name);
      }
    }
    return new Target(namespace, others, byId, known);
  }

  String accountFor(Optional<String> accountId) {
    return accountId.map(accounts::get).orElse(account);
  }

  public Optional<AccountSpec> specOf(String name) {
    return Optional.ofNullable(known.get(name));
  }
}
