package dev.chandler.sandbox.wire;

import com.google.common.base.CaseFormat;
import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Set;

/**
 * Works out an S3 request's action from its method, path and query, since S3's protocol does not
 * name the action. Only path-style URLs are supported.
 */
final class S3Operations {
  static final String ARN = "arn:aws:s3:::";

  /**
   * A bucket setting: its query parameter, and its names in the API and in IAM without the verb.
   */
  private record Setting(String query, String action, String permission) {
    Setting(String query, String both) {
      this(query, both, both);
    }
  }

  private static final List<Setting> SETTINGS =
      List.of(
          new Setting("accelerate", "BucketAccelerateConfiguration", "AccelerateConfiguration"),
          new Setting("acl", "BucketAcl"),
          new Setting("cors", "BucketCors"),
          new Setting("encryption", "BucketEncryption", "EncryptionConfiguration"),
          new Setting("lifecycle", "BucketLifecycleConfiguration", "LifecycleConfiguration"),
          new Setting("location", "BucketLocation"),
          new Setting("logging", "BucketLogging"),
          new Setting("notification", "BucketNotificationConfiguration", "BucketNotification"),
          new Setting("object-lock", "ObjectLockConfiguration", "BucketObjectLockConfiguration"),
          new Setting("ownershipControls", "BucketOwnershipControls"),
          new Setting("policy", "BucketPolicy"),
          new Setting("policyStatus", "BucketPolicyStatus"),
          new Setting("publicAccessBlock", "PublicAccessBlock", "BucketPublicAccessBlock"),
          new Setting("replication", "BucketReplication", "ReplicationConfiguration"),
          new Setting("requestPayment", "BucketRequestPayment"),
          new Setting("tagging", "BucketTagging"),
          new Setting("versioning", "BucketVersioning"),
          new Setting("website", "BucketWebsite"));

  private S3Operations() {}

  static Operation of(Request request) {
    var path = CharMatcher.is('/').trimLeadingFrom(request.path());
    var verb = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, request.method());
    var query = request.query().keySet();
    if (path.isEmpty()) {
      return operation("ListBuckets", "ListAllMyBuckets", "*");
    }
    int slash = path.indexOf('/');
    return slash < 0 || slash == path.length() - 1
        ? onBucket(verb, query, ARN + path.replace("/", ""))
        : onObject(verb, query, ARN + path);
  }

  private static Operation onBucket(String verb, Set<String> query, String arn) {
    for (var setting : SETTINGS) {
      if (query.contains(setting.query())) {
        return operation(
            verb + setting.action(),
            (verb.equals("Get") ? "Get" : "Put") + setting.permission(),
            arn);
      }
    }
    return switch (verb) {
      case "Get" -> listing(query, arn);
      case "Head" -> operation("HeadBucket", "ListBucket", arn);
      case "Put" -> operation("CreateBucket", "CreateBucket", arn);
      case "Post" ->
          query.contains("delete")
              ? operation("DeleteObjects", "DeleteObject", arn + "/*")
              : operation("PostObject", "PutObject", arn + "/*");
      default -> operation(verb + "Bucket", verb + "Bucket", arn);
    };
  }

  private static Operation listing(Set<String> query, String arn) {
    if (query.contains("uploads")) {
      return operation("ListMultipartUploads", "ListBucketMultipartUploads", arn);
    }
    if (query.contains("versions")) {
      return operation("ListObjectVersions", "ListBucketVersions", arn);
    }
    return operation(
        query.contains("list-type") ? "ListObjectsV2" : "ListObjects", "ListBucket", arn);
  }

  private static Operation onObject(String verb, Set<String> query, String arn) {
    if (query.contains("uploads")) {
      return operation("CreateMultipartUpload", "PutObject", arn);
    }
    if (query.contains("uploadId")) {
      return switch (verb) {
        case "Get" -> operation("ListParts", "ListMultipartUploadParts", arn);
        case "Delete" -> operation("AbortMultipartUpload", "AbortMultipartUpload", arn);
        default ->
            operation(
                verb.equals("Put") ? "UploadPart" : "CompleteMultipartUpload", "PutObject", arn);
      };
    }
    if (query.contains("retention") || query.contains("legal-hold")) {
      var action = verb + (query.contains("retention") ? "ObjectRetention" : "ObjectLegalHold");
      return operation(action, action, arn);
    }
    var detail = query.contains("tagging") ? "Tagging" : query.contains("acl") ? "Acl" : "";
    var version = query.contains("versionId") ? "Version" : "";
    return operation(
        verb + "Object" + detail,
        (verb.equals("Head") ? "Get" : verb) + "Object" + version + detail,
        arn);
  }

  private static Operation operation(String action, String permission, String resource) {
    return new Operation("s3", action, "s3:" + permission, resource);
  }
}
