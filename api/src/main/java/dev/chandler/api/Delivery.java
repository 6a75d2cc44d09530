package dev.chandler.api;

import io.fabric8.kubernetes.api.model.Secret;
import java.util.List;

/** How pods receive a role's credentials. Spelled as in manifests. */
public enum Delivery {
  WebIdentity,
  PodIdentity,
  Secret;

  public boolean worksIn(List<EksCluster> clusters) {
    return switch (this) {
      case WebIdentity ->
          !clusters.isEmpty() && clusters.stream().allMatch(it -> it.oidcIssuer() != null);
      case PodIdentity -> !clusters.isEmpty();
      case Secret -> true;
    };
  }

  /** What this delivery needs from the Account, as a message for when {@link #worksIn} is false. */
  public String need() {
    return this
        + " needs the Account to list its spec.clusters"
        + (this == WebIdentity ? ", each with an oidcIssuer" : "");
  }
}
