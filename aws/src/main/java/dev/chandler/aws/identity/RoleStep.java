package dev.chandler.aws.identity;

import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.Access;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RoleLookup;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Request;
import dev.chandler.core.StepContext;
import dev.chandler.manifests.Kinds;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Creates the role with its policies, unless the spec names an existing role, and creates its Pod
 * Identity associations. The stack includes only what the Account allows.
 */
record RoleStep(
    IdentitySpec spec,
    Placement place,
    TrustPolicy trust,
    List<Access> access,
    AllowedAccess allowance,
    Kinds kinds,
    List<Request> requests)
    implements AwsStackStep {
  private static final String ROLE = "aws_iam_role";

  @Override
  public Stack stack() {
    var existing = spec.roleArn();
    if (existing == null) {
      return new Stack(place.account().provider(), ownRole(), Map.of());
    }
    // If this Identity had begun to create a role of its own, deleting that role needs an approval.
    return new Stack(
        place.account().provider(),
        allowance.coversRole(existing) ? new Associations(trust, place).with(existing) : List.of(),
        Map.of(),
        Set.of(ROLE + ".this"));
  }

  private List<Resource> ownRole() {
    var account = place.account();
    var arguments =
        Block.of("name", place.name())
            .and("assume_role_policy", shared(trust.policy()))
            .and(
                "max_session_duration",
                spec.sessionSeconds() == null
                    ? null
                    : Math.max(spec.sessionSeconds(), RoleSession.HOUR))
            .and("permissions_boundary", account.permissionsBoundary())
            .and("tags", place.tags());
    var role =
        place
            .keepingUnset(
                new Resource(ROLE, "this", IdentityKind.OVERRIDES.addTo(arguments, spec)),
                "description max_session_duration path permissions_boundary")
            .foundBy(new RoleLookup(place));
    var statements =
        spec.statements().stream().filter(it -> allowance.excess(it).isEmpty()).toList();
    // The policies refer to the role by its id. A replacement makes the id unknown, so the new role
    // gets its policies too.
    var ofRole = Block.of("role", role.attribute("id"));
    var inline =
        ofRole
            .and("name", "access")
            .and("policy", shared(AccessPolicy.document(kinds, access, statements)));
    var attachments =
        spec.policies().stream()
            .distinct()
            .filter(allowance::coversPolicy)
            .map(
                arn ->
                    new Resource(
                        "aws_iam_role_policy_attachment",
                        "of_" + Json.digest(arn).substring(0, 12),
                        ofRole.and("policy_arn", arn)));
    return Streams.concat(
            Stream.of(
                role,
                new Resource("aws_iam_role_policy", "access", inline)
                    .settingFoundBy(
                        new Resource.Setting(place.name() + ":access", this::hasInlinePolicy))),
            attachments,
            new Associations(trust, place).with(role.attribute("arn")).stream())
        .toList();
  }

  /**
   * Marks Chandler's statements if the role was adopted, so that its existing statements are kept
   * beside them.
   */
  private String shared(String document) {
    return place.history().keepsAsFound() ? KeptStatements.marked(document, true) : document;
  }

  private boolean hasInlinePolicy() {
    return AwsErrors.unlessAbsent(
            "reading the policy of " + place.name(),
            () ->
                Optional.of(
                    place
                        .aws()
                        .iam(place.connection())
                        .getRolePolicy(it -> it.roleName(place.name()).policyName("access"))))
        .isPresent();
  }

  /** The next stage proves the role by using it. */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return new Progress.Done(Outputs.NONE);
  }
}
