package dev.chandler.reconciler;

import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.Tenancy;
import dev.chandler.reconciler.cluster.ClusterReader;

/** An Account as a namespace that it admits sees it, for a request that is about no object. */
public record AdmittingAccount(Tenancy tenancy, Outputs outputs) {
  /**
   * Reads the Account.
   *
   * @throws Failure if there is none, it has never worked, or it does not admit the namespace
   */
  public static AdmittingAccount of(
      String name, String namespace, ClusterReader reader, Environment environment) {
    var resolver = new ClusterObjects(namespace, reader, environment).resolver();
    Reference account = ReferenceResolver.account(name);
    var tenancy =
        resolver
            .tenancyIn(account)
            .orElseThrow(() -> Failure.temporary(account + " does not exist"));
    if (!tenancy.isAdmitted()) {
      throw tenancy.refusal();
    }
    return new AdmittingAccount(tenancy, resolver.outputs(account));
  }
}
