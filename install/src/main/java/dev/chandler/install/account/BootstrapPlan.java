package dev.chandler.install.account;

import static java.util.Objects.requireNonNull;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.permissions.PermissionScope;
import java.util.List;

/**
 * What is to be made in an AWS account, once the flags have been checked.
 *
 * @param name starts the name of each thing that is made
 * @param account the name of the Account
 * @param operators the operator's own principals; empty if it is to get a role here
 * @param admins others who may assume the Account's role
 * @param makesProviders false if IAM knows the clusters already
 * @param furtherActions what the boundary allows besides the access that Chandler derives
 */
public record BootstrapPlan(
    String name,
    String account,
    PermissionScope scope,
    List<String> operators,
    List<String> admins,
    boolean makesProviders,
    boolean databricks,
    List<String> furtherActions) {
  AccountSpec spec() {
    return scope.spec();
  }

  boolean makesOperatorRole() {
    return operators.isEmpty();
  }

  String operatorRole() {
    return scope.iamArn("role/" + name + "-operator");
  }

  String accountRole() {
    return requireNonNull(spec().roleArn());
  }

  String boundary() {
    return requireNonNull(spec().permissionsBoundary());
  }

  String bucket() {
    return requireNonNull(spec().state()).bucket();
  }

  String bucketArn() {
    return "arn:" + scope.partition() + ":s3:::" + bucket();
  }

  /** It stands for the key's ARN, which is as long, and is known only once the key exists. */
  String key() {
    return requireNonNull(requireNonNull(spec().state()).kmsKeyArn());
  }
}
