package dev.chandler.operator.ledger;

import dev.chandler.api.Api;
import dev.chandler.aws.Aws;
import dev.chandler.aws.state.S3Stores;
import dev.chandler.core.Installation;
import dev.chandler.reconciler.ledger.Ledgers;
import io.fabric8.kubernetes.client.KubernetesClient;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;

/** Opens the Ledgers of a real cluster, which are in its Secrets or in S3. */
public final class ClusterLedgers {
  private ClusterLedgers() {}

  public static Ledgers of(KubernetesClient client, Installation installation, Aws aws) {
    return new Ledgers(
        installation, new SecretLedgerStore(client, Api.NAMESPACE), new S3Stores(aws));
  }

  /**
   * Opens the Ledgers for a CLI command, with the caller's own cluster permissions and AWS
   * credentials.
   */
  public static Ledgers asAdministrator(KubernetesClient client) {
    return of(
        client,
        InstallationSecrets.read(client),
        new Aws(DefaultCredentialsProvider.builder().build()));
  }
}
