package dev.chandler.importers.qontract;

/**
 * An AWS account in the app-interface tree. Each account has one Terraform state.
 *
 * @param id empty if the account's file does not say
 * @param multiRegion whether the old pipeline uses an entry's own region
 * @param state the location of the state, or empty if the account's file does not say
 */
record AwsAccount(
    String name,
    String id,
    String partition,
    String defaultRegion,
    boolean multiRegion,
    String state) {
  static final AwsAccount NONE = new AwsAccount("", "", "", "", false, "");

  static AwsAccount of(Field file) {
    var state = file.get("terraformState");
    var location =
        state.get("integrations").items().stream()
            .filter(it -> it.get("integration").text().orElse("").matches("terraform[-_]resources"))
            .flatMap(it -> it.get("key").text().stream())
            .findFirst()
            .flatMap(key -> state.get("bucket").text().map(bucket -> "s3://" + bucket + "/" + key));
    return new AwsAccount(
        file.get("name").requiredText(),
        file.get("uid").matching("[0-9]{12}", "must be the account's twelve digits").orElse(""),
        file.get("partition").text().orElse("aws"),
        file.get("resourcesDefaultRegion").requiredText(),
        file.get("supportedDeploymentRegions").isPresent(),
        location.orElse(""));
  }

  /** Without the account's id, the result only tells resources apart, and must not be printed. */
  String arn(String service, String region, String resource) {
    return String.join(
        ":", "arn", partition, service, region, id.isEmpty() ? "0".repeat(12) : id, resource);
  }

  String bucketArn(String bucket) {
    return "arn:" + partition + ":s3:::" + bucket;
  }

  /** The ARN of one of AWS's own policies. */
  String managedPolicyArn(String policy) {
    return "arn:" + partition + ":iam::aws:policy/" + policy;
  }
}
