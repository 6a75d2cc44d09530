package dev.chandler.importers.qontract;

import dev.chandler.importers.estate.Remark;
import java.util.List;

/**
 * An {@code s3-cloudfront} entry. Only its bucket becomes an object, since a distribution is
 * adopted by its id, and the tree does not have that.
 */
record DistributionEntry(Move move) {

  void declare() {
    new BucketEntry(move).declare();
    var distribution = move.values().get("distribution_config");
    List.of(
            "aws_s3_bucket_policy",
            "aws_cloudfront_origin_access_identity",
            "aws_cloudfront_distribution")
        .forEach(type -> move.inState(type, move.id()));
    if (distribution.get("logging_config").isPresent()) {
      move.inState("aws_s3_bucket_acl", move.id());
    }
    distribution.ignore();
    move.values()
        .get("get_object_enable_dirs")
        .omit("the bucket's policy keeps its statement for CloudFront");
    var origin = move.entry().own().get("provider");
    origin.remark(
        Remark.Kind.TASK,
        "the distribution goes on serving, but the tree lacks its id. Read that with terraform state show aws_cloudfront_distribution."
            + move.id()
            + ", and adopt it with a Resource that has {recipe: cloudfront, name: ID, adopt: true}");
    move.secret()
        .keep(
            origin,
            List.of(
                "distribution_domain",
                "origin_access_identity",
                "cloud_front_origin_access_identity_id",
                "s3_canonical_user_id"));
  }
}
