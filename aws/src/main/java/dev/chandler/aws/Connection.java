package dev.chandler.aws;

import org.jspecify.annotations.Nullable;

/**
 * How Chandler reaches an AWS account.
 *
 * @param roleArn null for the operator's own credentials
 * @param endpoint null for AWS itself
 */
public record Connection(String region, @Nullable String roleArn, @Nullable String endpoint) {
  public Connection in(String otherRegion) {
    return new Connection(otherRegion, roleArn, endpoint);
  }
}
