package dev.chandler.sandbox.databricks;

import java.util.Optional;

/**
 * The host that a request is addressed to: an account's, or a workspace's.
 *
 * @param workspace empty on the accounts host
 */
record Host(Account account, Optional<Workspace> workspace) {
  static final String DOMAIN = ".cloud.databricks.com";
  static final String ACCOUNTS = "accounts" + DOMAIN;
}
