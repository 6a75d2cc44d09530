package dev.chandler.aws.identity;

import com.google.common.collect.Streams;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.AwsRules;
import dev.chandler.aws.AwsStackStep;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RoleLookup;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.core.Json;
import dev.chandler.core.Outputs;
import dev.chandler.core.Progress;
import dev.chandler.core.Request;
import dev.chandler.core.StepContext;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.CloudRules;
import dev.chandler.tofu.Resource;
import dev.chandler.tofu.Stack;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creates the role with its policies, unless the spec names an existing role, and creates its Pod
 * Identity associations. The stack includes only what the Account allows.
 */
record RoleStep(
    IdentitySpec spec,
    Placement place,
    TrustPolicy trust,
    List<Statement> trusted,
    TakenStatements takenTrust,
    RolePolicies policies,
    @Nullable String boundary,
    AllowedAccess allowance,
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
    var document = Statement.document(trusted);
    var arguments =
        Block.of("name", place.name())
            .and(
                "assume_role_policy",
                place.history().keepsAsFound() ? KeptStatements.marked(document, true) : document)
            .and(
                "max_session_duration",
                spec.sessionSeconds() == null
                    ? null
                    : Math.max(spec.sessionSeconds(), RoleSession.HOUR))
            .and("permissions_boundary", boundary)
            .and("tags", place.tags());
    var role =
        place
            .keepingUnset(
                new Resource(ROLE, "this", IdentityKind.OVERRIDES.addTo(arguments, spec)),
                "description max_session_duration path permissions_boundary")
            .foundBy(new RoleLookup(place));
    policies.wanted().values().forEach(it -> AccessPolicy.checkLength(it, spec));
    // The policies refer to the role by its id. A replacement makes the id unknown, so the new role
    // gets its policies too.
    var ofRole = Block.of("role", role.attribute("id"));
    return Streams.concat(
            Stream.of(role),
            policies.resources(ofRole).stream(),
            spec.policies().stream()
                .distinct()
                .filter(allowance::coversPolicy)
                .map(it -> attachment(ofRole, it)),
            new Associations(trust, place).with(role.attribute("arn")).stream())
        .toList();
  }

  private Resource attachment(Block ofRole, String arn) {
    return new Resource(
            "aws_iam_role_policy_attachment",
            "of_" + Json.digest(arn).substring(0, 12),
            ofRole.and("policy_arn", arn))
        .settingFoundBy(new Resource.Setting(place.name() + "/" + arn, () -> isAttached(arn)));
  }

  @Override
  public CloudRules rules() {
    return new AwsRules(place.gateways(), stack(), false, List.of())
        .fitting(
            (resource, present) ->
                (resource.type().equals(ROLE) ? takenTrust : policies.takenOf(resource))
                    .refit(resource, present));
  }

  private boolean isAttached(String arn) {
    return AwsErrors.unlessAbsent(
            "listing the policies of " + place.name(),
            () ->
                place
                    .aws()
                    .iam(place.connection())
                    .listAttachedRolePoliciesPaginator(it -> it.roleName(place.name()))
                    .attachedPolicies()
                    .stream()
                    .filter(it -> it.policyArn().equals(arn))
                    .findFirst())
        .isPresent();
  }

  /** Pods get nothing by Pod Identity without their association. */
  @Override
  public boolean needs(String resource) {
    return resource.equals(ROLE + ".this")
        || resource.startsWith("aws_eks_pod_identity_association.");
  }

  /**
   * The next stage proves the role by using it. Only a pod can use an association, and under Report
   * none has been made for a new service account.
   */
  @Override
  public Progress prove(StepContext context, Outputs outputs) {
    return ReportableSpec.reports(spec) && new Associations(trust, place).areAllMissing()
        ? context
            .backoff()
            .waitUntilDeadline("None of its service accounts has a Pod Identity association")
        : new Progress.Done(Outputs.NONE);
  }
}
