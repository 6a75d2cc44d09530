package dev.chandler.install.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.permissions.AccountInspector;
import dev.chandler.aws.permissions.ReadResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Checks that an Account's state bucket can be reached, is versioned, and has a key that works. */
record BucketChecks(String subject, AccountSpec spec, AccountInspector inspector) {
  /**
   * Runs the checks. Adds the bucket to {@code readable} if the caller can read it as the operator
   * does.
   */
  List<Finding> findings(Set<String> readable) {
    var state = spec.state();
    if (state == null) {
      return List.of();
    }
    var check = new Check("state", subject);
    var region = requireNonNullElse(state.region(), spec.region());
    var url = "s3://" + state.bucket();
    var findings = new ArrayList<Finding>();
    switch (inspector.list(state.bucket(), region)) {
      case ReadResult.Found<Boolean> _ -> {
        if (inspector.hasRole() || spec.roleArn() == null) {
          readable.add(state.bucket());
        }
        findings.add(versioning(check, state.bucket(), region));
      }
      case ReadResult.Absent<Boolean> _ -> findings.add(absent(check, url));
      case ReadResult.Unknown<Boolean> it when it.denied() && inspector.hasRole() ->
          findings.add(
              check.failed(
                  it.why(),
                  "Allow the Account's role s3:ListBucket on it, in the role's policy and the bucket's."));
      case ReadResult.Unknown<Boolean> it when it.why().matches(".*(Redirect|HeaderMalformed).*") ->
          findings.add(
              check.failed(url + " is not in " + region, "Set spec.state.region to its region."));
      case ReadResult.Unknown<Boolean> it -> findings.add(check.unanswered(it));
    }
    if (state.kmsKeyArn() != null) {
      findings.add(key(check, state.kmsKeyArn(), region));
    }
    return findings;
  }

  private Finding versioning(Check check, String bucket, String region) {
    var url = "s3://" + bucket;
    return check.inAws(
        inspector.isVersioned(bucket, region),
        versioned ->
            versioned
                ? check.passed(url + " can be listed, and is versioned")
                : check.failed(
                    url + " is not versioned, so a lost Ledger could not be recovered",
                    "aws s3api put-bucket-versioning --bucket "
                        + bucket
                        + " --versioning-configuration Status=Enabled"),
        () -> absent(check, url));
  }

  private static Finding absent(Check check, String url) {
    return check.failed(
        url + " does not exist",
        "Restore it with its objects. If it never held state, make it: chandler account bootstrap prints one.");
  }

  private Finding key(Check check, String key, String region) {
    return check.inAws(
        inspector.keyState(key, region),
        state ->
            state.equals("Enabled")
                ? check.passed(key + " is enabled")
                : check.failed(
                    key + " is " + state + ", and no state can be read without it",
                    (state.equals("PendingDeletion")
                            ? "aws kms cancel-key-deletion --key-id " + key + " && "
                            : "")
                        + "aws kms enable-key --key-id "
                        + key),
        () -> check.failed(key + " does not exist", "Fix spec.state.kmsKeyArn."));
  }
}
