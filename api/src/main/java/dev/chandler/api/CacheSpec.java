package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A cache's settings. The defaults are in this record and not in the CRD, so that a Preset can
 * change them.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record CacheSpec(
    String account,
    @Nullable String region,
    @Pattern("^[a-z](-?[a-z0-9])*$")
        @Size(max = 40)
        @JsonPropertyDescription(
            "The replication group's id: up to 40 lower-case letters, digits and single hyphens, with a letter first. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the cache and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_elasticache_replication_group. docs/guides/presets.md lists those that may be set. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @JsonPropertyDescription("Default: valkey.") Engine engine,
    @Pattern("^[0-9]+[.]([0-9]+|x)([.][0-9]+)?$")
        @JsonPropertyDescription(
            "A version in quotes, with its minor number. Default: 8.0 of Valkey, 7.1 of Redis.")
        String engineVersion,
    @Pattern("^cache[.][a-z0-9-]+[.][a-z0-9]+$")
        @JsonPropertyDescription(
            "A node type, such as cache.r7g.large. Default: cache.t4g.small, or cache.t3.small in me-central-1 and me-south-1.")
        @Nullable String nodeType,
    @Min(0)
        @Max(5)
        @JsonPropertyDescription(
            "The number of replicas of each shard. With one or more, the cache fails over between zones. Default: 1.")
        Integer replicas,
    @Min(1)
        @Max(500)
        @JsonPropertyDescription(
            "The number of shards. More than one needs cluster mode. Default: 1.")
        Integer shards,
    @JsonPropertyDescription(
            "Whether clients must speak the cluster protocol. It cannot change later. Default: true if shards, parameters or parameterGroup imply it.")
        @Nullable Boolean clusterMode,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Engine parameters. Chandler puts them in a parameter group for this cache alone.")
        Map<String, String> parameters,
    @Pattern("^[A-Za-z][A-Za-z0-9.-]{0,254}$")
        @JsonPropertyDescription(
            "The name of an existing parameter group to use. Default: Chandler creates one.")
        @Nullable String parameterGroup,
    @Pattern(WEEKLY_WINDOW)
        @JsonPropertyDescription(
            "The weekly time for maintenance, in UTC, such as sun:03:00-sun:04:00. Default: one that AWS chooses.")
        @Nullable String maintenanceWindow,
    @JsonPropertyDescription(
            "Makes disruptive changes at once, instead of in the maintenance window. Default: false.")
        Boolean applyImmediately,
    @Min(0)
        @Max(35)
        @JsonPropertyDescription("How long daily snapshots are kept; 0 for none. Default: 1.")
        Integer backupRetentionDays,
    @JsonPropertyDescription(
            "Whether a snapshot is taken before it is deleted or replaced. Default: true.")
        Boolean finalSnapshot,
    @JsonPropertyDescription("Encryption at rest. A change replaces the cache. Default: true.")
        Boolean encrypted,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts the data. Default: a key that AWS manages.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @JsonPropertyDescription("Encryption in transit. Default: true.") Boolean tls,
    @JsonPropertyDescription(
            "Whether clients need a token, which needs TLS. It can be added later, but not removed. Default: the same as tls.")
        Boolean auth,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of a Secret whose key named password holds the token. Editing it rotates the token. Default: a generated token.")
        @Nullable String passwordSecret,
    @Nullable String rotateEvery,
    @Pattern(DURATION)
        @JsonPropertyDescription(
            "How long the old token still works once the workloads have rolled, such as 90s or 1h. Default: 5m.")
        String rotationGrace,
    @JsonPropertyDescription(
            "Whether pods get the Secret's key ssl as a file. Spring Boot does not start if they do. Variables, templates and copies of the Secret always have the key. Default: false, unless the Cache's pods had that file before.")
        @Nullable Boolean sslFile)
    implements PasswordSpec, KeyedSpec, ReportableSpec {

  public CacheSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    engine = requireNonNullElse(engine, Engine.valkey);
    engineVersion = requireNonNullElse(engineVersion, engine == Engine.valkey ? "8.0" : "7.1");

    replicas = requireNonNullElse(replicas, 1);
    shards = requireNonNullElse(shards, 1);
    parameters = requireNonNullElse(parameters, Map.of());
    applyImmediately = requireNonNullElse(applyImmediately, false);
    backupRetentionDays = requireNonNullElse(backupRetentionDays, 1);
    finalSnapshot = requireNonNullElse(finalSnapshot, true);
    encrypted = requireNonNullElse(encrypted, true);
    tls = requireNonNullElse(tls, true);
    auth = requireNonNullElse(auth, tls);
    rotationGrace = requireNonNullElse(rotationGrace, "5m");
  }

  /** The cache engine, spelled as in manifests. */
  public enum Engine {
    valkey,
    redis
  }
}
