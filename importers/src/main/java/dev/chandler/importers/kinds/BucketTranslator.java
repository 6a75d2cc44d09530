package dev.chandler.importers.kinds;

import dev.chandler.api.BucketSpec;
import dev.chandler.aws.bucket.FoundRules;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.List;

/** An {@code aws_s3_bucket} and its settings as a Bucket. */
final class BucketTranslator implements Translator {

  private static final List<String> BLOCKS =
      List.of(
          "block_public_acls",
          "block_public_policy",
          "ignore_public_acls",
          "restrict_public_buckets");

  @Override
  public void draft(Drafts drafts) {
    for (var main : drafts.free("aws_s3_bucket")) {
      var parts = new BucketParts(drafts.adopt("Bucket", main, main.text("bucket")), drafts);
      versioning(parts);
      encryption(parts);
      lifecycle(parts);
      parts
          .bucket()
          .set(
              "cors",
              FoundRules.cors(
                  parts.take(parts.part("cors_configuration", "/cors_rule", "/cors_rule"))));
      objectLock(parts);
      policy(parts);
      publicAccess(parts);
      overrides(parts);
      var website = parts.part("website_configuration", "", "/website");
      if (!website.value().isEmpty()) {
        parts.leave(website, "its website", "a Bucket has no field for a website");
      }
      new BucketCopies(parts).takeOwnRole();
    }
  }

  private static void versioning(BucketParts parts) {
    var state =
        parts.take(
            parts.part(
                "versioning", "/versioning_configuration/0/status", "/versioning/0/enabled"));
    if (!state.asText("").isEmpty()) {
      var isOn = state.asText().matches("Enabled|true");
      parts.bucket().set("versioning", isOn);
      if (!isOn) {
        parts
            .bucket()
            .remark(Remark.Kind.TIGHTEN, "keeps no old versions. Set spec.versioning: true");
      }
    }
  }

  private static void encryption(BucketParts parts) {
    var key = "/rule/0/apply_server_side_encryption_by_default/0/kms_master_key_id";
    var part =
        parts.part(
            "server_side_encryption_configuration",
            key,
            "/server_side_encryption_configuration/0" + key);
    new KeyField(parts.bucket()).set(parts.take(part).asText(""));
  }

  private static void lifecycle(BucketParts parts) {
    var part = parts.part("lifecycle_configuration", "/rule", "/lifecycle_rule");
    // Since version 4, the provider copies another tool's rules here, without their sizes and their
    // counts of versions. Unlike version 3, it also leaves the bucket's acl null.
    if (part.isInline() && !part.value().isEmpty() && part.holder().get("acl").isNull()) {
      parts.leave(part, "its lifecycle", "the state has only a partial copy of it");
      return;
    }
    var rules = part.isInline() ? InlineLifecycle.asRules(part.value()) : part.value();
    FoundRules.beyondASpec(rules)
        .ifPresentOrElse(
            it -> parts.leave(part, "its lifecycle", "spec.lifecycle cannot have " + it),
            () -> {
              parts.bucket().take(part.holder());
              parts.bucket().set("lifecycle", FoundRules.lifecycle(rules));
            });
  }

  private static void objectLock(BucketParts parts) {
    var part = parts.part("object_lock_configuration", "", "/object_lock_configuration/0");
    var retention = part.value().at("/rule/0/default_retention/0");
    if (retention.path("years").asInt() > 0) {
      parts.leave(part, "its Object Lock", "spec.objectLock counts days, and not years");
    } else if (!part.value().isEmpty()) {
      parts.bucket().take(part.holder());
      var isCompliance = retention.path("mode").asText().equals("COMPLIANCE");
      parts
          .bucket()
          .set(
              "objectLock",
              new BucketSpec.ObjectLock(
                  retention.isEmpty() ? null : retention.path("days").asInt(),
                  isCompliance ? BucketSpec.LockMode.Compliance : null));
    }
  }

  private static void policy(BucketParts parts) {
    var policy = parts.policy();
    policy.carry();
    if (!policy.refusesPlainHttp()) {
      parts
          .bucket()
          .remark(
              Remark.Kind.TIGHTEN,
              "accepts plain HTTP. Add a Deny to spec.statements, for when aws:SecureTransport is false");
    }
  }

  /** Chandler never changes these settings of an adopted bucket. */
  private static void publicAccess(BucketParts parts) {
    var bucket = parts.bucket();
    for (var block : parts.satellites("public_access_block")) {
      bucket.take(block);
      var off = BLOCKS.stream().filter(it -> !block.get(it).asBoolean()).toList();
      if (!off.isEmpty()) {
        bucket.remark(
            Remark.Kind.TIGHTEN,
            block,
            "does not block public access: turn on " + String.join(", ", off) + " in AWS");
      }
    }
    parts.satellites("ownership_controls").forEach(bucket::take);
    var acl = parts.part("acl", "", "");
    var grants =
        acl.isInline()
            ? acl.value().path("grant")
            : acl.value().at("/access_control_policy/0/grant");
    if (acl.value().path("acl").asText("").matches("private|") && grants.size() <= 1) {
      bucket.take(acl.holder());
    } else {
      parts.leave(acl, "its ACL", "a Bucket has no field for an ACL");
      bucket.remark(
          Remark.Kind.TIGHTEN,
          acl.holder(),
          "grants access with an ACL. Use spec.statements instead");
    }
  }

  private static void overrides(BucketParts parts) {
    var bucket = parts.bucket();
    var acceleration =
        parts.take(parts.part("accelerate_configuration", "/status", "/acceleration_status"));
    if (acceleration.asText().equals("Enabled")) {
      bucket.set("overrides.acceleration_status", acceleration);
    }
    var payer = parts.take(parts.part("request_payment_configuration", "/payer", "/request_payer"));
    if (payer.asText().equals("Requester")) {
      bucket.set("overrides.request_payer", payer);
    }
    // Only a team that has given Chandler this permission gets it back.
    if (bucket.main().get("force_destroy").asBoolean()
        && Drafts.ownerOf(bucket.main()).isPresent()) {
      bucket.set("forceDestroy", true);
    }
  }

  @Override
  public void link(Draft bucket, Drafts drafts) {
    var parts = new BucketParts(bucket, drafts);
    var copies = new BucketCopies(parts);
    copies.linkLogs();
    copies.linkReplication();
    new BucketEvents(parts).link();
    new KeyField(bucket).link(drafts);
  }
}
