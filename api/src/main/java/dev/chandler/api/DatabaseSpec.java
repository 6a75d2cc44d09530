package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database's settings. The defaults are in this record and not in the CRD, so that a Preset can
 * change them.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record DatabaseSpec(
    String account,
    @Nullable String region,
    @Pattern("^[a-z](-?[a-z0-9])*$")
        @Size(max = 63)
        @JsonPropertyDescription(
            "The instance's identifier: up to 63 lower-case letters, digits and single hyphens, with a letter first. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the database and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_db_instance. docs/guides/presets.md lists those that may be set. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = Api.MAX_NAME_LENGTH)
        @JsonPropertyDescription(
            "The name of a Database in this namespace, of which this is a read replica. It takes its engine, storage, user and password from there. Removing this field promotes the replica.")
        @Nullable String replicaOf,
    @Pattern("^[A-Za-z][A-Za-z0-9:-]{0,254}$")
        @JsonPropertyDescription(
            "The name or ARN of a snapshot to start from: one of this namespace's Databases, or one that the Account lists as adoptable. Naming another replaces the database.")
        @Nullable String snapshot,
    @JsonPropertyDescription(
            "Starts the server as a copy of another, as that was at a point in time. It is only for a new Database, and may be removed once that is Ready. chandler restore writes it for you.")
        @Nullable Restore restore,
    @JsonPropertyDescription("Default: postgres.") Engine engine,
    @Pattern("^[0-9]+([.][0-9]+){0,2}$")
        @JsonPropertyDescription(
            "A version in quotes. With only the major version, AWS chooses and upgrades the minor one. Default: 17 of PostgreSQL, 8.4 of MySQL.")
        String engineVersion,
    @JsonPropertyDescription(
            "Lets engineVersion move to a new major version, which cannot be undone. Default: false.")
        Boolean allowMajorUpgrade,
    @Pattern("^db[.][a-z0-9-]+[.][a-z0-9.]+$")
        @JsonPropertyDescription(
            "An instance class, such as db.m7g.large. Default: db.t4g.medium, or db.t3.medium in ca-west-1.")
        @Nullable String instanceClass,
    @Min(20)
        @Max(65536)
        @JsonPropertyDescription(
            "The minimum storage. It cannot shrink, and each increase must be at least 10%. Default: 20.")
        Integer storageGiB,
    @Min(22)
        @Max(65536)
        @JsonPropertyDescription(
            "Lets AWS grow the storage automatically, up to this size. Default: it does not grow.")
        @Nullable Integer maxStorageGiB,
    @JsonPropertyDescription(
            "Keeps a standby in another zone. Default: true, or false for a replica.")
        Boolean multiAz,
    @Pattern("^[A-Za-z][A-Za-z0-9_]{0,62}$")
        @JsonPropertyDescription(
            "The database to create: a letter, then letters, digits and _. For a replica, or a restored or adopted server, this only sets the name in the Secret. Default: app.")
        @Nullable String databaseName,
    @Pattern("^[A-Za-z][A-Za-z0-9_]{0,15}$")
        @JsonPropertyDescription(
            "The master user: a letter, then up to 15 letters, digits and _. Default: app.")
        @Nullable String username,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Engine parameters that take effect at once. Chandler puts them in a parameter group for this database alone.")
        Map<String, String> parameters,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Parameters that take effect at the next reboot, as static ones must. Chandler never reboots it.")
        Map<String, String> rebootParameters,
    @Pattern("^[A-Za-z][A-Za-z0-9.-]{0,254}$")
        @JsonPropertyDescription(
            "The name of an existing parameter group to use. Default: Chandler creates one.")
        @Nullable String parameterGroup,
    @Min(0)
        @Max(35)
        @JsonPropertyDescription(
            "How long backups are kept; 0 for none. Default: 7, or 0 for a replica.")
        Integer backupRetentionDays,
    @Pattern("^([01][0-9]|2[0-3]):[0-5][0-9]-([01][0-9]|2[0-3]):[0-5][0-9]$")
        @JsonPropertyDescription(
            "The daily time for backups, in UTC, such as 01:00-02:00. Default: one that AWS chooses.")
        @Nullable String backupWindow,
    @Pattern(WEEKLY_WINDOW)
        @JsonPropertyDescription(
            "The weekly time for maintenance, in UTC, such as sun:03:00-sun:04:00. Default: one that AWS chooses.")
        @Nullable String maintenanceWindow,
    @JsonPropertyDescription(
            "Makes disruptive changes at once, instead of in the maintenance window. Default: false.")
        Boolean applyImmediately,
    @Min(0)
        @Max(60)
        @JsonPropertyDescription(
            "The interval of enhanced monitoring: 1, 5, 10, 15, 30 or 60. Chandler creates the role that it needs. Default: 0, which turns it off.")
        Integer monitoringIntervalSeconds,
    @JsonPropertyDescription("Encryption at rest. A change replaces the database. Default: true.")
        Boolean encrypted,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts the data. Default: a key that AWS manages.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @JsonPropertyDescription(
            "While this is true, the database is never deleted or replaced, even with an approval. Default: true.")
        Boolean deletionProtection,
    @JsonPropertyDescription(
            "Whether a snapshot is taken before it is deleted or replaced. Default: true.")
        Boolean finalSnapshot,
    @Pattern(Api.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "The name of a Secret whose key named password holds the master password. Editing it changes the password. Default: a generated one.")
        @Nullable String passwordSecret,
    @Nullable String rotateEvery,
    @JsonPropertyDescription(
            "Whether the server refuses connections without TLS, and pods check its certificate against ca.crt. Default: true for a server that Chandler creates, and false for one that exists without it.")
        @Nullable Boolean requireTls,
    @JsonPropertyDescription(
            "A label selector for the other namespaces whose LogicalDatabases may be in this server. They never get its Secret. Default: none.")
        @Nullable NamespaceSelector sharedWith,
    @Size(max = 100)
        @JsonPropertyDescription(
            "The extensions that LogicalDatabases may list besides PostgreSQL's trusted ones, such as pgcrypto, which any database's owner may install. Default: none.")
        List<String> allowedExtensions,
    @Min(1)
        @Max(10000)
        @JsonPropertyDescription(
            "The highest connectionLimit that a LogicalDatabase or a DatabaseUser in this server may have. Default: 100.")
        @Nullable Integer maxConnectionLimit,
    @JsonPropertyDescription(
            "Lets Identities log in to its LogicalDatabases with IAM, and no password. On an existing server the change waits for the maintenance window, unless applyImmediately is set. Default: false.")
        @Nullable Boolean iamAuthentication)
    implements PasswordSpec, KeyedSpec, SharedSpec, ReportableSpec {

  public DatabaseSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    engine = requireNonNullElse(engine, Engine.postgres);
    engineVersion = requireNonNullElse(engineVersion, engine == Engine.postgres ? "17" : "8.4");
    allowMajorUpgrade = requireNonNullElse(allowMajorUpgrade, false);

    storageGiB = requireNonNullElse(storageGiB, 20);
    multiAz = requireNonNullElse(multiAz, replicaOf == null);
    parameters = requireNonNullElse(parameters, Map.of());
    rebootParameters = requireNonNullElse(rebootParameters, Map.of());
    backupRetentionDays = requireNonNullElse(backupRetentionDays, replicaOf == null ? 7 : 0);
    applyImmediately = requireNonNullElse(applyImmediately, false);
    monitoringIntervalSeconds = requireNonNullElse(monitoringIntervalSeconds, 0);
    encrypted = requireNonNullElse(encrypted, true);
    deletionProtection = requireNonNullElse(deletionProtection, true);
    finalSnapshot = requireNonNullElse(finalSnapshot, true);
    allowedExtensions = requireNonNullElse(allowedExtensions, List.of());
  }

  /** The backups that a new server starts from. */
  public record Restore(
      @Required
          @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription(
              "The name of a Database in this namespace. It is not changed. The spec's engine, major version and encrypted must match it.")
          String from,
      @Required
          @Size(max = 40)
          @JsonPropertyDescription(
              "The point in time, with its time zone, such as 2027-01-05T09:50:00Z.")
          String time) {}

  /** The database engine, spelled as in manifests. */
  public enum Engine {
    postgres,
    mysql
  }

  @Override
  public @Nullable NamespaceSelector sharedNamespaces() {
    return sharedWith;
  }
}
