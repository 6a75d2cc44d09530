package dev.chandler.importers.qontract;

/**
 * An AWS account in the app-interface tree. Each account has one Terraform state.
 *
 * @param multiRegion whether the old pipeline uses an entry's own region
 * @param state the location of the state, or empty if the account's file does not say
 */
record AwsAccount(String name, String defaultRegion, boolean multiRegion, String state) {
  static final AwsAccount NONE = new AwsAccount("", "", false, "");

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
        file.get("resourcesDefaultRegion").requiredText(),
        file.get("supportedDeploymentRegions").isPresent(),
        location.orElse(""));
  }
}
