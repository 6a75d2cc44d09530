package dev.chandler.importers.kinds;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.aws.links.Service;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import java.util.List;

/**
 * Finds a bucket's settings. Version 3 of the provider has them as blocks of the bucket. Later
 * versions have a resource for each, and a copy in the bucket that is as old as the last refresh.
 */
record BucketParts(Draft bucket, Drafts drafts) {

  /**
   * One setting.
   *
   * @param holder the setting's own resource, or else the bucket
   */
  record Part(Instance holder, JsonNode value, boolean isInline) {}

  String name() {
    return bucket.main().text("bucket");
  }

  /** The resources of a type such as {@code aws_s3_bucket_acl}, given as {@code acl}. */
  List<Instance> satellites(String setting) {
    return drafts.estate().where("aws_s3_bucket_" + setting, "bucket", name());
  }

  /**
   * Finds a setting in either place.
   *
   * @param own a JSON pointer into the setting's resource
   * @param inline a JSON pointer into the bucket
   */
  Part part(String setting, String own, String inline) {
    var found = satellites(setting);
    return found.isEmpty()
        ? new Part(bucket.main(), bucket.main().attributes().at(inline), true)
        : new Part(found.getLast(), found.getLast().attributes().at(own), false);
  }

  /** Takes over a setting, and returns its value. */
  JsonNode take(Part part) {
    bucket.take(part.holder());
    return part.value();
  }

  /** Says why Chandler will not manage a setting. One with a resource of its own stays there. */
  void leave(Part part, String what, String why) {
    if (part.isInline()) {
      bucket.remark(Remark.Kind.OMISSION, what + " will stay as it is, since " + why);
    } else {
      drafts.leave(part.holder(), why);
    }
  }

  ResourcePolicy policy() {
    return ResourcePolicy.of(bucket, drafts, Service.S3, satellites("policy"));
  }
}
