package dev.chandler.aws.identity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Strings;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecHistory;
import dev.chandler.aws.TakenStatements;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.iam.model.AttachedPermissionsBoundary;

/** What a role has before it is adopted, and what follows from that for its boundary. */
final class AdoptedRole {

  private static final String BOUNDARY = "boundary";
  private static final String ACCOUNTS_BOUNDARY = "accountsBoundary";

  private AdoptedRole() {}

  static Optional<JsonNode> observe(IdentitySpec spec, Placement place) {
    var iam = place.aws().iam(place.connection());
    return AwsErrors.unlessAbsent(
        "reading role " + place.name(),
        () -> {
          var role = iam.getRole(it -> it.roleName(place.name())).role();
          var found = JsonNodeFactory.instance.objectNode();
          found.putObject("overrides").put("path", role.path());
          SpecHistory.beyondTheSpec(found)
              .put(ACCOUNTS_BOUNDARY, Strings.nullToEmpty(place.account().permissionsBoundary()))
              .put(
                  BOUNDARY,
                  Optional.ofNullable(role.permissionsBoundary())
                      .map(AttachedPermissionsBoundary::permissionsBoundaryArn)
                      .orElse(""));
          var policies =
              new HashMap<>(Map.of(TakenStatements.MAIN, role.assumeRolePolicyDocument()));
          for (var name :
              iam.listRolePoliciesPaginator(it -> it.roleName(place.name())).policyNames()) {
            policies.put(
                name,
                iam.getRolePolicy(it -> it.roleName(place.name()).policyName(name))
                    .policyDocument());
          }
          policies.replaceAll((_, it) -> URLDecoder.decode(it, UTF_8));
          return Optional.of(TakenStatements.observe(found, spec, policies));
        });
  }

  /**
   * The boundary to put on the role. Null leaves an adopted role with the one that it has, since a
   * boundary can take away what a running app needs.
   *
   * @throws Failure if a role that lacks the Account's boundary is about to be adopted
   */
  static @Nullable String boundary(IdentitySpec spec, Placement place, BlueprintContext context) {
    var found =
        requireNonNullElse(context.adoptedWith(), MissingNode.getInstance())
            .path(SpecHistory.BEYOND_THE_SPEC);
    var required = found.path(ACCOUNTS_BOUNDARY).asText();
    if (found.isMissingNode()
        || (!required.isEmpty() && required.equals(found.path(BOUNDARY).asText()))) {
      return place.account().permissionsBoundary();
    }
    if (!required.isEmpty() && !ReportableSpec.reports(spec)) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "Role "
              + place.name()
              + " lacks the Account's permissions boundary, which could take away what its users need",
          "It has not been touched. To use it as it is, set spec.roleArn in place of spec.name and spec.adopt. To adopt it, first attach "
              + required
              + " yourself.");
    }
    return null;
  }
}
