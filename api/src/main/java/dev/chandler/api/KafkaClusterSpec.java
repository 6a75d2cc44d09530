package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka cluster's settings. The defaults are in this record and not in the CRD, so that a Preset
 * can change them.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record KafkaClusterSpec(
    String account,
    @Nullable String region,
    @Pattern("^[A-Za-z0-9][A-Za-z0-9-]*$")
        @Size(max = 64)
        @JsonPropertyDescription(
            "The cluster's name in AWS: up to 64 letters, digits and hyphens. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the cluster and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_msk_cluster. docs/guides/presets.md lists those that may be set. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @Pattern("^[0-9]+([.][0-9a-z]+){2,3}$")
        @JsonPropertyDescription(
            "One of MSK's names for a version, such as 3.6.0 or 4.0.x.kraft. Default: 3.9.x.kraft, or 3.9.x for kafka.t3.small and for a cluster that already uses ZooKeeper.")
        @Nullable String version,
    @Min(2)
        @Max(600)
        @JsonPropertyDescription(
            "The number of brokers. It must be a multiple of the number of subnets. Chandler uses up to three of the Account's subnets. Default: one broker in each.")
        @Nullable Integer brokers,
    @Pattern("^kafka[.][a-z0-9]+[.][a-z0-9]+$")
        @JsonPropertyDescription(
            "A broker type, such as kafka.m7g.xlarge. Default: kafka.m7g.large.")
        String instanceType,
    @Min(1)
        @Max(16384)
        @JsonPropertyDescription(
            "The minimum storage of each broker. It cannot shrink, and each increase must be at least 10 GiB. Default: 100.")
        Integer storageGiB,
    @Size(max = 100) @JsonPropertyDescription("Broker settings that replace MSK's defaults.")
        Map<String, String> serverProperties,
    @JsonPropertyDescription(
            "Whether brokers log to a CloudWatch group of their own. Default: true.")
        Boolean logs,
    @Min(0)
        @Max(3653)
        @JsonPropertyDescription(
            "How long broker logs are kept. It must be a period that CloudWatch offers, or 0 to keep them for ever. Default: 30.")
        Integer logRetentionDays,
    @JsonPropertyDescription("How clients connect. Default: TLS.") Transport transport,
    @Size(min = 1, max = 3)
        @JsonPropertyDescription(
            "How clients authenticate. IAM is for Identities, and SCRAM is for KafkaUsers. Both need TLS. Default: both, or None for PLAINTEXT.")
        List<Authentication> authentication,
    @JsonPropertyDescription(
            "Whether a client that does not use IAM is denied everything that no ACL allows. This takes effect with the first KafkaUser. Default: true, unless the cluster is adopted or its authentication lists None.")
        @Nullable Boolean enforceAcls,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts the data. Default: a key that AWS manages.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @JsonPropertyDescription(
            "A label selector for the other namespaces whose KafkaUsers and Identities may use it. Default: none.")
        @Nullable NamespaceSelector sharedWith,
    @Nullable String rotateEvery,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete destroy a cluster that has records, or whose topics Chandler cannot check. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements PasswordSpec, KeyedSpec, SharedSpec, ReportableSpec {

  public KafkaClusterSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);

    instanceType = requireNonNullElse(instanceType, "kafka.m7g.large");
    storageGiB = requireNonNullElse(storageGiB, 100);
    serverProperties = requireNonNullElse(serverProperties, Map.of());
    logs = requireNonNullElse(logs, true);
    logRetentionDays = requireNonNullElse(logRetentionDays, 30);
    transport = requireNonNullElse(transport, Transport.TLS);
    authentication =
        requireNonNullElse(
            authentication,
            transport == Transport.PLAINTEXT
                ? List.of(Authentication.None)
                : List.of(Authentication.IAM, Authentication.SCRAM));
  }

  /** Whether clients connect with TLS, without it, or either way. Spelled as in manifests. */
  public enum Transport {
    TLS,
    TLS_PLAINTEXT,
    PLAINTEXT
  }

  /** How clients authenticate, spelled as in manifests. */
  public enum Authentication {
    IAM,
    SCRAM,
    None
  }

  @Override
  public @Nullable NamespaceSelector sharedNamespaces() {
    return sharedWith;
  }
}
