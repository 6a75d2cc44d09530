package dev.chandler.aws;

import java.util.Optional;

/** The gateway to the cluster's token service. */
@FunctionalInterface
public interface ServiceAccountTokens {
  /** A short-lived token for STS. Empty if there is no such service account. */
  Optional<String> forSts(String namespace, String serviceAccount);
}
