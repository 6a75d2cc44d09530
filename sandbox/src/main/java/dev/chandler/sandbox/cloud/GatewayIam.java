package dev.chandler.sandbox.cloud;

import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Iam;
import dev.chandler.sandbox.wire.Principal;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import dev.chandler.sandbox.wire.Requirement;
import dev.chandler.sandbox.wire.ServicePrincipal;
import java.io.IOException;

/** Gives the emulated services the same IAM checks that the gateway applies to AWS calls. */
record GatewayIam(Sessions sessions, Directory directory) implements Iam {
  @Override
  public Caller identify(Request request) {
    return sessions.identify(
        Signature.of(request)
            .orElseThrow(() -> new Refused(403, "AccessDenied", "The request is not signed")));
  }

  @Override
  public boolean allows(Caller caller, String action, String arn) throws IOException {
    return allows(caller, Requirement.on(action, arn, Caller.accountOf(arn), ""));
  }

  @Override
  public boolean allows(Principal principal, Requirement needed) throws IOException {
    return new Authorizer(directory).allows(principal, needed);
  }

  @Override
  public boolean hasRole(String arn) throws IOException {
    return directory.role(arn).isPresent();
  }

  @Override
  public boolean mayAssume(ServicePrincipal service, String roleArn) throws IOException {
    var outsider = new Policy.Outsider("Service", service.name());
    return directory
        .role(roleArn)
        .filter(it -> it.trust().admits(outsider, "sts:AssumeRole", Authorizer.contextOf(service)))
        .isPresent();
  }

  @Override
  public boolean trustNames(String roleArn, String service, String action) throws IOException {
    var outsider = new Policy.Outsider("Service", service);
    return directory.role(roleArn).filter(it -> it.trust().names(outsider, action)).isPresent();
  }
}
