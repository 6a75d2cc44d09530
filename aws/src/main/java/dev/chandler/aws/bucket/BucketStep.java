package dev.chandler.aws.bucket;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import dev.chandler.api.BucketSpec;
import dev.chandler.api.BucketSpec.CorsRule;
import dev.chandler.api.ReportableSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsRules;
import dev.chandler.aws.Placement;
import dev.chandler.aws.links.MainStep;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * The bucket and its settings, proven by asking S3 for it.
 *
 * @param label the name of each of its resources in the stack
 * @param holdsAsFound whether the key and the versioning that an adopted bucket had are repaired.
 *     One that an earlier release adopted may since have been changed on purpose.
 */
record BucketStep(
    BucketSpec spec, Placement place, String label, BucketPolicy policy, boolean holdsAsFound)
    implements MainStep {
  @Override
  public Stack stack() {
    var resources = Lists.newArrayList(bucket());
    // Either of these settings could cut off the clients of an adopted bucket.
    if (!place.history().keepsAsFound()) {
      resources.add(publicAccessBlock());
      resources.add(
          policy.isPublic() ? ownPolicy().after(List.of(publicAccessBlock())) : ownPolicy());
    } else if (policy.joinsAdopted()) {
      resources.add(sharedPolicy());
    }
    // Without a key or versioning, an adopted bucket may have settings that a spec cannot state.
    if ((holdsAsFound && spec.kmsKeyArn() != null) || !place.keeps("kmsKeyArn")) {
      resources.add(laterIfAdopted(encryption()));
    }
    if (hasVersioningSetting()) {
      resources.add(laterIfAdopted(versioning()));
    }
    if (!spec.lifecycle().isEmpty()) {
      resources.add(
          setting(
              "lifecycle_configuration",
              (s3, name) -> s3.getBucketLifecycleConfiguration(it -> it.bucket(name)),
              Block.of("rule", LifecycleBlocks.of(spec.lifecycle()))));
    }
    if (!spec.cors().isEmpty()) {
      resources.add(
          setting(
              "cors_configuration",
              (s3, name) -> s3.getBucketCors(it -> it.bucket(name)),
              Block.of("cors_rule", spec.cors().stream().map(BucketStep::corsRule).toList())));
    }
    if (spec.objectLock() != null || place.history().dropped().contains("objectLock")) {
      resources.add(
          objectLock(requireNonNullElse(spec.objectLock(), new BucketSpec.ObjectLock(null, null))));
    }
    return new Stack(place.account().provider(), resources, Map.of());
  }

  @Override
  public CloudRules rules() {
    return new AwsRules(place.gateways(), stack(), spec.forcesDestroy(), List.of())
        .fitting(
            (resource, present) ->
                place.history().keepsAsFound()
                    ? leavingWhatIsSame(policy.taken().refit(resource, present), present)
                    : policy.taken().refit(resource, present));
  }

  /** Leaves an adopted bucket's rules as they are written, for as long as they match the spec. */
  private Resource leavingWhatIsSame(Resource resource, JsonNode present) {
    var rules = present.path("rule");
    return switch (resource.type()) {
      case "aws_s3_bucket_lifecycle_configuration" ->
          FoundRules.beyondASpec(rules).isEmpty()
                  && FoundRules.areSame(FoundRules.lifecycle(rules), spec.lifecycle())
              ? resource.ignoring(List.of("rule", "transition_default_minimum_object_size"))
              : resource;
      case "aws_s3_bucket_cors_configuration" ->
          FoundRules.areSame(FoundRules.cors(present.path("cors_rule")), spec.cors())
              ? resource.ignoring(List.of("cors_rule"))
              : resource;
      case "aws_s3_bucket_server_side_encryption_configuration" ->
          rules
                  .at("/0/apply_server_side_encryption_by_default/0/kms_master_key_id")
                  .asText()
                  .equals(spec.kmsKeyArn())
              ? resource.ignoring(List.of("rule"))
              : resource;
      default -> resource;
    };
  }

  private boolean hasVersioningSetting() {
    return (holdsAsFound && spec.versioning()) || !place.keeps("versioning");
  }

  private Resource laterIfAdopted(Resource resource) {
    return place.history().keepsAsFound() ? comingLater(resource) : resource;
  }

  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    try {
      place.aws().s3(place.connection()).headBucket(request -> request.bucket(place.name()));
      return new Progress.Done(
          place.history().keepsAsFound() && !ReportableSpec.reports(spec)
              ? Outputs.note(
                  "adopted",
                  policy.joinsAdopted()
                      ? "It was adopted, so its public access block is as it was, and its policy keeps the statements that it had"
                      : "It was adopted, so its policy and its public access block are as they were")
              : Outputs.NONE);
    } catch (SdkException e) {
      if (AwsErrors.status(e) == 404 || (AwsErrors.status(e) == 403 && context.isNew())) {
        return context
            .backoff()
            .waitUntilDeadline("S3 does not show bucket " + place.name() + " yet");
      }
      throw AwsErrors.triage("reading bucket " + place.name(), e);
    }
  }

  private Resource bucket() {
    var arguments =
        Block.of("bucket", place.name())
            .and("region", place.region())
            .and("tags", place.tags())
            .and("force_destroy", spec.forceDestroy());
    return new Resource(
            "aws_s3_bucket",
            label,
            BucketKind.OVERRIDES.addTo(
                arguments,
                spec,
                place,
                Map.of("acceleration_status", "Suspended", "request_payer", "BucketOwner")))
        .holding(new BucketContents(place, spec.forcesDestroy()))
        .foundBy(new BucketLookup(place));
  }

  private Resource publicAccessBlock() {
    return setting(
        "public_access_block",
        (s3, name) -> s3.getPublicAccessBlock(it -> it.bucket(name)),
        Block.of("block_public_acls", true)
            .and("block_public_policy", !policy.isPublic())
            .and("ignore_public_acls", true)
            .and("restrict_public_buckets", !policy.isPublic()));
  }

  private Resource encryption() {
    var kms = spec.kmsKeyArn() != null;
    var byDefault =
        Block.of("sse_algorithm", kms ? "aws:kms" : "AES256")
            .and("kms_master_key_id", spec.kmsKeyArn());
    return setting(
        "server_side_encryption_configuration",
        (s3, name) -> s3.getBucketEncryption(it -> it.bucket(name)),
        Block.of(
            "rule",
            Block.of("apply_server_side_encryption_by_default", byDefault)
                .and("bucket_key_enabled", kms)));
  }

  /**
   * Turns versioning off with Suspended, since S3 refuses Disabled once versioning has ever been
   * on.
   */
  private Resource versioning() {
    return setting(
        "versioning",
        (s3, name) -> s3.getBucketVersioning(it -> it.bucket(name)),
        Block.of(
            "versioning_configuration",
            Block.of("status", spec.versioning() ? "Enabled" : "Suspended")));
  }

  private Resource ownPolicy() {
    return setting(
        "policy",
        (s3, name) -> s3.getBucketPolicy(it -> it.bucket(name)),
        Block.of("policy", policy.own(BucketKind.arn(place))));
  }

  private Resource sharedPolicy() {
    return comingLater(
        setting(
            "policy",
            (s3, name) -> s3.getBucketPolicy(it -> it.bucket(name)),
            Block.of("policy", policy.shared(BucketKind.arn(place), place.account()))));
  }

  /** The bucket's own argument for Object Lock would replace the bucket, and this does not. */
  private Resource objectLock(BucketSpec.ObjectLock lock) {
    var retention =
        Block.of("days", lock.days())
            .and(
                "mode",
                lock.mode() == BucketSpec.LockMode.Compliance ? "COMPLIANCE" : "GOVERNANCE");
    return comingLater(
            setting(
                "object_lock_configuration",
                (s3, name) -> s3.getObjectLockConfiguration(it -> it.bucket(name)),
                Block.of(
                    "rule", lock.days() == null ? null : Block.of("default_retention", retention))))
        .after(hasVersioningSetting() ? List.of(versioning()) : List.of());
  }

  private static Resource comingLater(Resource resource) {
    return resource.settingFoundBy(requireNonNull(resource.setting()).comingLater());
  }

  /**
   * Builds a setting that refers to the bucket by its id. A replacement makes the id unknown, so
   * the new bucket gets the setting too.
   */
  private Resource setting(String type, BiConsumer<S3Client, String> read, Block arguments) {
    return new Resource(
            "aws_s3_bucket_" + type,
            label,
            arguments.and("bucket", bucket().attribute("id")).and("region", place.region()))
        .settingFoundBy(new BucketLookup(place).setting(read));
  }

  private static Block corsRule(CorsRule rule) {
    return Block.of("allowed_origins", rule.origins())
        .and("allowed_methods", rule.methods())
        .and("allowed_headers", rule.headers())
        .and("expose_headers", rule.exposeHeaders())
        .and("max_age_seconds", rule.maxAgeSeconds());
  }
}
