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

/** A bucket's settings. The defaults suit data that must be neither lost nor exposed. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record BucketSpec(
    String account,
    @Nullable String region,
    @Pattern(NAME)
        @Size(max = 63)
        @JsonPropertyDescription(
            "The bucket's name in AWS: 3 to 63 lower-case letters, digits, dots and hyphens. Default: a name that Chandler generates. It cannot be changed once it is set.")
        @Nullable String name,
    @Nullable String preset,
    Map<String, String> tags,
    @JsonPropertyDescription(
            "What deleting the object does. Retain keeps the bucket and its state, and an object with the same name can use them again. Delete destroys it. Default: Retain, except in an ephemeral namespace.")
        DeletionPolicy deletionPolicy,
    @Nullable Boolean adopt,
    @Nullable Boolean suspend,
    @Nullable Drift drift,
    @Nullable SecretOptions secret,
    @JsonPropertyDescription(
            "Arguments of aws_s3_bucket: force_destroy, object_lock_enabled, acceleration_status, request_payer. They belong to the AWS provider, and may change when it is upgraded.")
        @Nullable ObjectNode overrides,
    @JsonPropertyDescription(
            "Whether overwritten and deleted objects are kept as old versions. Turning it off keeps the versions that exist, and waits for approval. Default: true.")
        Boolean versioning,
    @Pattern(KMS_KEY)
        @JsonPropertyDescription(
            "The ARN of the KMS key (not of an alias) that encrypts new objects. Default: keys that S3 manages.")
        @Nullable String kmsKeyArn,
    @Nullable String kmsKey,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Rules that expire objects or move them to cheaper storage. Default: none, so nothing expires.")
        List<LifecycleRule> lifecycle,
    @Size(max = 100)
        @JsonPropertyDescription(
            "Which web pages may call the bucket from a browser. Default: none.")
        List<CorsRule> cors,
    @JsonPropertyDescription(
            "A label selector for the other namespaces that may use the bucket, with the most that they may have. Default: none.")
        @Nullable Sharing sharedWith,
    List<PolicyStatement> statements,
    @JsonPropertyDescription("Has S3 log each request to another Bucket. Default: no logs.")
        @Nullable AccessLogs accessLogs,
    @JsonPropertyDescription("Has S3 copy each new object to another Bucket. Default: no copies.")
        @Nullable Replication replication,
    @JsonPropertyDescription(
            "Turns on S3 Object Lock, which can never be turned off. With {}, only the objects that ask for a lock get one. Default: off.")
        @Nullable ObjectLock objectLock,
    @JsonPropertyDescription(
            "Lets deletionPolicy Delete destroy a bucket that has objects. It may be set after the deletion has begun. Default: false.")
        @Nullable Boolean forceDestroy)
    implements PolicySpec, ReportableSpec {
  public BucketSpec {
    account = requireNonNullElse(account, DEFAULT_ACCOUNT);
    tags = requireNonNullElse(tags, Map.of());
    deletionPolicy = requireNonNullElse(deletionPolicy, DeletionPolicy.Retain);
    versioning = requireNonNullElse(versioning, true);
    lifecycle = requireNonNullElse(lifecycle, List.of());
    cors = requireNonNullElse(cors, List.of());
    statements = requireNonNullElse(statements, List.of());
  }

  /**
   * Whether the bucket may be deleted while it has objects. Either {@code forceDestroy} or {@code
   * overrides.force_destroy} allows that.
   */
  public boolean forcesDestroy() {
    return Boolean.TRUE.equals(forceDestroy)
        || (overrides != null && overrides.path("force_destroy").asBoolean());
  }

  /** What happens to objects as they age. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record LifecycleRule(
      @Size(min = 1, max = 1024)
          @JsonPropertyDescription("The key prefix that the rule covers. Default: all keys.")
          @Nullable String prefix,
      @Size(max = 10)
          @JsonPropertyDescription("Tags that an object must all have for the rule to cover it.")
          Map<String, String> tags,
      @Min(1) @JsonPropertyDescription("Covers only objects of more than this many bytes.")
          @Nullable Long largerThanBytes,
      @Min(1) @JsonPropertyDescription("Covers only objects of fewer than this many bytes.")
          @Nullable Long smallerThanBytes,
      @Min(1)
          @Max(MAX_DAYS)
          @JsonPropertyDescription("Deletes objects this many days after they were written.")
          @Nullable Integer expireAfterDays,
      @Min(1)
          @Max(MAX_DAYS)
          @JsonPropertyDescription(
              "Deletes old versions for good, this many days after they were replaced.")
          @Nullable Integer expireOldVersionsAfterDays,
      @Min(1)
          @Max(MAX_DAYS)
          @JsonPropertyDescription(
              "Drops multipart uploads that are unfinished after this many days.")
          @Nullable Integer abortUploadsAfterDays,
      @Size(max = 6) @JsonPropertyDescription("Moves objects to other storage classes as they age.")
          List<Transition> transitions,
      @Size(max = 6)
          @JsonPropertyDescription(
              "Moves old versions to other storage classes. Their age counts from when they were replaced.")
          List<Transition> oldVersionTransitions,
      @JsonPropertyDescription(
              "Removes delete markers that have no old versions left. Default: false.")
          @Nullable Boolean clearDeleteMarkers) {
    public LifecycleRule {
      tags = requireNonNullElse(tags, Map.of());
      transitions = requireNonNullElse(transitions, List.of());
      oldVersionTransitions = requireNonNullElse(oldVersionTransitions, List.of());
    }
  }

  /** Where S3 writes the bucket's access logs. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record AccessLogs(
      @Required
          @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a Bucket in this namespace, or namespace/name of one that is shared with it for Write. It must be in the same AWS account and region, with no KMS key.")
          String bucket,
      @Size(min = 1, max = 512)
          @JsonPropertyDescription(
              "What the logs' keys start with. Default: this bucket's name in AWS, and a slash.")
          @Nullable String prefix) {}

  /** Where S3 copies the bucket's new objects. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Replication(
      @Required
          @Pattern(Api.SHARED_NAME)
          @Size(max = 264)
          @JsonPropertyDescription(
              "The name of a Bucket in this namespace, or namespace/name of one that is shared with it for Write. It may be in another region or Account.")
          String bucket,
      @Size(min = 1, max = 1024)
          @JsonPropertyDescription("The prefix of the keys to copy. Default: all keys.")
          @Nullable String prefix,
      @JsonPropertyDescription("The storage class of the copies. Default: that of each object.")
          @Nullable StorageClass storageClass,
      @JsonPropertyDescription(
              "Whether deleting an object also hides its copy. Old versions of the copy are never deleted. Default: false.")
          @Nullable Boolean deleteMarkers) {}

  /** How long S3 refuses to delete each new version. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record ObjectLock(
      @Min(1)
          @Max(MAX_DAYS)
          @JsonPropertyDescription(
              "How many days each new version is locked for. Lowering it waits for approval.")
          @Nullable Integer days,
      @JsonPropertyDescription(
              "An administrator can lift a Governance lock. Nobody can lift a Compliance lock, not even AWS. Default: Governance.")
          @Nullable LockMode mode) {}

  /** Who can lift a lock, spelled as in manifests. */
  public enum LockMode {
    Governance,
    Compliance
  }

  /** A move to another storage class. */
  public record Transition(
      @Required
          @Min(0)
          @Max(MAX_DAYS)
          @JsonPropertyDescription(
              "The object's age in days. It must be at least 30 for STANDARD_IA and ONEZONE_IA.")
          int afterDays,
      @Required @JsonPropertyDescription("The storage class that the object moves to.")
          StorageClass storageClass) {}

  /** The classes that a lifecycle rule can move to. */
  public enum StorageClass {
    STANDARD_IA,
    ONEZONE_IA,
    INTELLIGENT_TIERING,
    GLACIER_IR,
    GLACIER,
    DEEP_ARCHIVE
  }

  /** One set of allowed cross-origin requests. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record CorsRule(
      @Required
          @Size(min = 1)
          @JsonPropertyDescription(
              "Origins such as https://shop.example.com, each with at most one *.")
          List<String> origins,
      @Required
          @Size(min = 1)
          @JsonPropertyDescription("The HTTP methods that those pages may use.")
          List<Method> methods,
      @JsonPropertyDescription("The request headers that those pages may send.")
          List<String> headers,
      @JsonPropertyDescription("The response headers that their scripts may read.")
          List<String> exposeHeaders,
      @Min(0)
          @Max(Integer.MAX_VALUE)
          @JsonPropertyDescription(
              "How long a browser may remember the answer to its preflight request.")
          @Nullable Integer maxAgeSeconds) {
    public CorsRule {
      headers = requireNonNullElse(headers, List.of());
      exposeHeaders = requireNonNullElse(exposeHeaders, List.of());
    }
  }

  /** The methods that S3 accepts in a CORS rule. */
  public enum Method {
    GET,
    HEAD,
    PUT,
    POST,
    DELETE
  }

  static final String NAME = "^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$";

  private static final int MAX_DAYS = 36_500;
}
