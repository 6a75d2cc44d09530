package dev.chandler.sandbox.cloud;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Principal;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Decides, as IAM does, whether a caller may do something. */
record Authorizer(Directory directory) {
  /** Authorizes a call that goes straight to moto, without an emulated service in between. */
  void authorize(Call call) throws IOException {
    authorize(call, Requirement.of(call, call.operation().resource()));
  }

  void authorize(Call call, Requirement needed) throws IOException {
    var context =
        new HashMap<>(question(call.caller(), call.operation(), call.request()).context());
    context.putAll(needed.context());
    if (!allows(call.caller(), needed.given(context))) {
      throw needed.denial();
    }
  }

  boolean allows(Principal principal, Requirement needed) throws IOException {
    var context = contextOf(principal);
    context.put("aws:resourceaccount", needed.owner());
    context.putAll(needed.context());
    var question = new Policy.Question(principal, needed.action(), needed.resource(), context);
    var bucket = Operation.bucketIn(needed.resource());
    var resourcePolicy =
        bucket.isPresent()
            ? directory.bucketPolicy(needed.owner(), bucket.get())
            : Policy.parse(needed.resourcePolicy());
    return switch (principal) {
      case ServicePrincipal _ -> resourcePolicy.attached().permits(question);
      case Caller caller -> allows(caller, question, resourcePolicy.attached(), needed.owner());
    };
  }

  /**
   * Combines the caller's policies with the resource's policy. Across accounts, both must allow the
   * call. Within one, an allow in either is enough, except that a key's policy must always allow
   * the caller or its account.
   */
  private boolean allows(
      Caller caller, Policy.Question question, Policy resourcePolicy, String owner)
      throws IOException {
    var own = ownPolicies(caller, question);
    if (own == Verdict.DENIED || resourcePolicy.denies(question)) {
      return false;
    }
    var both = own == Verdict.ALLOWED && resourcePolicy.allows(question);
    if (both || !owner.equals(caller.account())) {
      return both;
    }
    var isKey = question.resource().matches("arn:aws:kms:.*:key/.*");
    return (own == Verdict.ALLOWED && !isKey) || grantsDirectly(resourcePolicy, caller, question);
  }

  /** A grant to a role is limited by the role's boundary. One to its session, or to all, is not. */
  private boolean grantsDirectly(Policy resourcePolicy, Caller caller, Policy.Question question)
      throws IOException {
    return resourcePolicy.allowsByName(question, List.of("*", caller.arn()))
        || (resourcePolicy.allowsByName(question, List.of(caller.principal()))
            && directory
                .role(caller.principal())
                .map(Directory.Role::boundary)
                .map(it -> it.allows(question))
                .orElse(true));
  }

  /**
   * Returns whether the caller may assume the role. The role's trust policy must allow it. The
   * caller's own policies must allow it too, unless the trust policy names the caller and both are
   * in the same account.
   */
  boolean mayAssume(Caller caller, Directory.Role role, Operation operation, Request request)
      throws IOException {
    var question = question(caller, operation, request);
    var own = ownPolicies(caller, question);
    var named =
        role.trust().allowsByName(question, List.of("*", caller.principal(), caller.arn()))
            && caller.account().equals(Caller.accountOf(role.arn()));
    return role.trust().permits(question)
        && own != Verdict.DENIED
        && (named || own == Verdict.ALLOWED);
  }

  /** The outcome of evaluating policies, ordered from most to least permissive. */
  enum Verdict {
    ALLOWED,
    SILENT,
    DENIED
  }

  Verdict ownPolicies(Caller caller, Policy.Question question) throws IOException {
    if (caller.isUser()) {
      return Verdict.ALLOWED;
    }
    var role = directory.role(caller.principal()).orElse(null);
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

  /** Returns the condition keys that depend only on who asks. */
  static Map<String, String> contextOf(Principal principal) {
    var context = new HashMap<String, String>();
    context.put("aws:securetransport", "true");
    context.put(
        "aws:principalisawsservice", Boolean.toString(principal instanceof ServicePrincipal));
    switch (principal) {
      case Caller caller -> {
        context.put("aws:principalarn", caller.principal());
        context.put("aws:principalaccount", caller.account());
        context.put("kms:calleraccount", caller.account());
      }
      case ServicePrincipal service -> {
        context.put("aws:principalservicename", service.name());
        context.put("aws:sourcearn", service.sourceArn());
        context.put("aws:sourceaccount", service.sourceAccount());
      }
    }
    return context;
  }

  private static Policy.Question question(Caller caller, Operation operation, Request request) {
    var context = contextOf(caller);
    // A loopback request counts as TLS, unless its X-Forwarded-Proto header says "http".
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
    if (!operation.permission().matches("s3:ListBucket(Versions)?")) {
      context.remove("s3:prefix");
    }
    return new Policy.Question(caller, operation.permission(), operation.resource(), context);
  }
}
