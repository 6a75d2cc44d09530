package dev.chandler.sandbox.cloud;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Decides, as IAM does, whether a caller may do something. */
record Authorizer(Directory directory) {
  void authorize(Caller caller, Operation operation, Request request) throws IOException {
    var bucket = operation.bucket();
    var bucketPolicy =
        bucket.isPresent() ? directory.bucketPolicy(caller.account(), bucket.get()) : Policy.NONE;
    var question = question(caller, operation, request);
    var own = ownPolicies(question);
    if (own == Verdict.DENIED
        || bucketPolicy.denies(question)
        || (own != Verdict.ALLOWED && !bucketPolicy.allowsByName(question))) {
      throw Refused.denied(caller, operation.permission(), operation.resource());
    }
  }

  /**
   * The role's trust must allow it. So must the caller's own policies, unless the trust names it.
   */
  boolean mayAssume(Caller caller, Directory.Role role, Operation operation, Request request)
      throws IOException {
    var question = question(caller, operation, request);
    var own = ownPolicies(question);
    var named =
        role.trust().allowsByName(question)
            && caller.account().equals(Caller.accountOf(role.arn()));
    return role.trust().allows(question)
        && !role.trust().denies(question)
        && own != Verdict.DENIED
        && (named || own == Verdict.ALLOWED);
  }

  private enum Verdict {
    ALLOWED,
    SILENT,
    DENIED
  }

  private Verdict ownPolicies(Policy.Question question) throws IOException {
    if (question.caller().isUser()) {
      return Verdict.ALLOWED;
    }
    var role = directory.role(question.caller().principal()).orElse(null);
    if (role == null) {
      return Verdict.DENIED;
    }
    var boundary = requireNonNullElse(role.boundary(), role.permissions());
    if (role.permissions().denies(question) || boundary.denies(question)) {
      return Verdict.DENIED;
    }
    return role.permissions().allows(question) && boundary.allows(question)
        ? Verdict.ALLOWED
        : Verdict.SILENT;
  }

  private static Policy.Question question(Caller caller, Operation operation, Request request) {
    var context = new HashMap<String, String>();
    context.put("aws:principalarn", caller.principal());
    context.put("aws:principalaccount", caller.account());
    context.put("aws:principalisawsservice", "false");
    // Loopback stands for TLS, unless a request says that it stands for plain HTTP.
    context.put(
        "aws:securetransport",
        Boolean.toString(!request.header("x-forwarded-proto").equals("http")));
    var parameters = operation.service().equals("s3") ? request.query() : request.parameters();
    Map.of(
            "ExternalId",
            "sts:externalid",
            "RoleSessionName",
            "sts:rolesessionname",
            "prefix",
            "s3:prefix")
        .forEach(
            (parameter, key) ->
                Optional.ofNullable(parameters.get(parameter))
                    .ifPresent(value -> context.put(key, value)));
    var named = operation.service().equals("iam") && !operation.resource().matches("arn:.*|\\*");
    var resource =
        named
            ? "arn:aws:iam::" + caller.account() + ":role/" + operation.resource()
            : operation.resource();
    return new Policy.Question(caller, operation.permission(), resource, context);
  }
}
