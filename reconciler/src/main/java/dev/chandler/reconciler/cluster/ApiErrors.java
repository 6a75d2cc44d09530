package dev.chandler.reconciler.cluster;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.KubernetesClientException;

/** Describes a failed call to the API server, for a status or an Event. */
public final class ApiErrors {
  private ApiErrors() {}

  /**
   * The API server's own message. The exception's message would add a dump of the client's Java
   * objects.
   */
  public static String describe(KubernetesClientException e) {
    var status = e.getStatus();
    if (status == null) {
      return String.valueOf(e.getMessage());
    }
    return requireNonNullElse(status.getMessage(), "the API server answered " + e.getCode());
  }
}
