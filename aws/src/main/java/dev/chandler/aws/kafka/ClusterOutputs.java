package dev.chandler.aws.kafka;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What dependents know of a cluster. Before the cluster exists, its ARNs are placeholders and it
 * has no addresses.
 *
 * @param keyArn the KMS key of its SCRAM secrets
 * @param addresses each list of addresses, by its key in the Secret; empty if the cluster has no
 *     such listener
 * @param authority the CA that signs the brokers' certificates, if it is not publicly trusted
 */
public record ClusterOutputs(
    String name,
    String region,
    String arn,
    boolean iam,
    boolean scram,
    boolean enforceAcls,
    String keyArn,
    Map<String, String> addresses,
    @Nullable String authority) {
  static final String PLAINTEXT = "bootstrap_brokers";
  static final String TLS = "bootstrap_brokers_tls";
  static final String IAM = "bootstrap_brokers_sasl_iam";
  static final String SCRAM = "bootstrap_brokers_sasl_scram";

  /** The SCRAM user as which Chandler manages ACLs. */
  static final String ADMIN = "chandler-admin";

  String address(String key) {
    return addresses.getOrDefault(key, "");
  }

  boolean exists() {
    return !addresses.isEmpty();
  }
}
