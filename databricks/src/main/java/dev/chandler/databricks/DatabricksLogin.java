package dev.chandler.databricks;

import dev.chandler.api.Api;
import dev.chandler.core.Reference;
import org.jspecify.annotations.Nullable;

/**
 * Which Databricks account to work in.
 *
 * @param secret the name of the Secret that holds the OAuth client
 * @param accountId the account that the Secret must still point to; null until the object has been
 *     proven
 */
public record DatabricksLogin(String secret, @Nullable String accountId) {
  public Reference reference() {
    return new Reference("Secret", Api.NAMESPACE + "/" + secret);
  }
}
