package dev.chandler.reconciler.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClientException;

/** Puts a failed call of the API server into words for a status or an Event. */
public final class ApiErrors {
  private ApiErrors() {}

  /** The server's own words, where the exception's message would add a dump of its Java objects. */
  public static String describe(KubernetesClientException e) {
    var status = e.getStatus();
    if (status == null) {
      return String.valueOf(e.getMessage());
    }
    return requireNonNullElse(status.getMessage(), "the API server answered " + e.getCode());
  }
}
