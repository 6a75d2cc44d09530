package dev.chandler.sandbox.databricks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;

/**
 * The kinds of configuration that a workspace is created from. A configuration can never be
 * changed, and cannot be deleted while a workspace uses it.
 */
enum Configuration {
  CREDENTIALS("credentials", "credentials"),
  STORAGE("storage-configurations", "storage_configuration"),
  NETWORK("networks", "network");

  final String path;
  final String idField;
  private final String nameField;

  Configuration(String path, String noun) {
    this.path = path;
    idField = noun + "_id";
    nameField = noun + "_name";
  }

  JsonNode create(Call call) {
    var name = call.required(nameField);
    var table = call.account().table(path);
    if (table.with(nameField, name).isPresent()) {
      throw new Refusal(
          409, "RESOURCE_ALREADY_EXISTS", nameField + " " + name + " already exists.");
    }
    var fields =
        switch (this) {
          case CREDENTIALS -> credentials(call);
          case STORAGE -> storage(call);
          case NETWORK -> network(call);
        };
    var id = call.account().newId();
    return table
        .row(id)
        .put(idField, id)
        .put(nameField, name)
        .put("account_id", call.account().id())
        .put("creation_time", call.now().toEpochMilli())
        .setAll(fields);
  }

  JsonNode list(Call call) {
    return call.body().arrayNode().addAll(call.account().table(path).all().toList());
  }

  JsonNode get(Call call) {
    return find(call.account(), call.last());
  }

  JsonNode delete(Call call) {
    var found = get(call);
    var user = call.account().table("workspaces").with(idField, call.last());
    if (user.isPresent()) {
      throw new Refusal(
          409,
          "INVALID_STATE",
          found.path(nameField).asText()
              + " is in use by workspace "
              + user.get().path("workspace_id")
              + ".");
    }
    call.account().table(path).remove(call.last());
    return found;
  }

  ObjectNode find(Account account, String id) {
    return account
        .table(path)
        .find(id)
        .orElseThrow(() -> Refusal.missing(idField + " " + id + " does not exist."));
  }

  static void checkRole(Call call, Cache cache, String role) {
    if (!call.account().roles().mayAssume(cache, AwsView.DATABRICKS, role, call.account().id())) {
      throw Refusal.malformed(
          "Failed credential validation checks: please use a valid cross account IAM role with permissions setup correctly.");
    }
  }

  static void checkBucket(Call call, String bucket) {
    var failed =
        Stream.of(
                "GetObject",
                "GetObjectVersion",
                "PutObject",
                "DeleteObject",
                "ListBucket",
                "GetBucketLocation")
            .filter(
                it ->
                    !call.account()
                        .roles()
                        .aws()
                        .admitsDatabricks(
                            call.account().id(),
                            "s3:" + it,
                            "arn:aws:s3:::" + bucket + (it.contains("Object") ? "/check" : "")))
            .toList();
    if (!failed.isEmpty()) {
      throw Refusal.malformed(
          "Failed storage configuration validation checks: " + String.join(",", failed));
    }
  }

  private static ObjectNode credentials(Call call) {
    var role = call.required("aws_credentials/sts_role/role_arn");
    checkRole(call, call.cache(), role);
    var fields = call.reply();
    fields
        .withObject("/aws_credentials/sts_role")
        .put("role_arn", role)
        .put("external_id", call.account().id());
    return fields;
  }

  private static ObjectNode storage(Call call) {
    var bucket = call.required("root_bucket_info/bucket_name");
    if (!bucket.matches("[a-z0-9.-]{3,63}")) {
      throw Refusal.invalid("'" + bucket + "' is not the name of a bucket.");
    }
    checkBucket(call, bucket);
    var fields = call.reply();
    call.copy(fields, "root_bucket_info");
    return fields;
  }

  /**
   * Reads a network configuration. It is checked against AWS only when a workspace uses it, because
   * only the workspace gives the AWS account and region.
   */
  private static ObjectNode network(Call call) {
    int groups = call.body().path("security_group_ids").size();
    if (call.body().path("subnet_ids").size() < 2 || groups < 1 || groups > 5) {
      throw Refusal.malformed("A network needs at least 2 subnets, and 1 to 5 security groups.");
    }
    var fields =
        call.reply().put("vpc_id", call.required("vpc_id")).put("vpc_status", "UNATTACHED");
    call.copy(fields, "subnet_ids", "security_group_ids");
    return fields;
  }
}
