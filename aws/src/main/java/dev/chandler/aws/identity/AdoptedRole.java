package dev.chandler.aws.identity;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Placement;
import dev.chandler.aws.SpecHistory;
import dev.chandler.aws.TakenStatements;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Failure;
import dev.chandler.core.Reason;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.iam.model.AttachedPermissionsBoundary;

/** What a role has before it is adopted, and what follows from that for its boundary. */
final class AdoptedRole {

  private static final String BOUNDARY = "boundary";

  /** The saved value that says that the role had the Account's boundary when it was adopted. */
  private static final String IS_BOUNDED = "isBounded";

  private AdoptedRole() {}

  static Optional<JsonNode> observe(Placement place) {
    var iam = place.aws().iam(place.connection());
    return AwsErrors.unlessAbsent(
        "reading role " + place.name(),
        () -> {
          var role = iam.getRole(it -> it.roleName(place.name())).role();
          var found = JsonNodeFactory.instance.objectNode();
          found.putObject("overrides").put("path", role.path());
          SpecHistory.beyondTheSpec(found)
              .put(
                  BOUNDARY,
                  Optional.ofNullable(role.permissionsBoundary())
                      .map(AttachedPermissionsBoundary::permissionsBoundaryArn)
                      .orElse(""));
          TakenStatements.observe(
              found,
              TakenStatements.MAIN,
              URLDecoder.decode(role.assumeRolePolicyDocument(), UTF_8));
          for (var name :
              iam.listRolePoliciesPaginator(it -> it.roleName(place.name())).policyNames()) {
            var policy = iam.getRolePolicy(it -> it.roleName(place.name()).policyName(name));
            TakenStatements.observe(found, name, URLDecoder.decode(policy.policyDocument(), UTF_8));
          }
          return Optional.of(found);
        });
  }

  /**
   * The boundary to put on the role. Null leaves an adopted role with the one that it has, since a
   * boundary can take away what a running app needs.
   *
   * @param save the blueprint's saved values
   * @throws Failure if a role that lacks the Account's boundary is about to be adopted
   */
  static @Nullable String boundary(
      Placement place, BlueprintContext context, Map<String, String> save) {
    var wanted = place.account().permissionsBoundary();
    var had =
        Optional.ofNullable(context.adoptedWith())
            .map(it -> it.path(SpecHistory.BEYOND_THE_SPEC).path(BOUNDARY).textValue());
    if (wanted == null || had.isEmpty()) {
      return wanted;
    }
    if (had.get().equals(wanted) || context.saved().containsKey(IS_BOUNDED)) {
      save.put(IS_BOUNDED, "");
      return wanted;
    }
    if (context.proven().values().isEmpty()) {
      throw Failure.permanent(
          Reason.CannotAdopt,
          "Role "
              + place.name()
              + " lacks the Account's permissions boundary, which could take away what its users need",
          "It has not been touched. To use it as it is, set spec.roleArn in place of spec.name and spec.adopt. To adopt it, first attach "
              + wanted
              + " yourself.");
    }
    return null;
  }
}
