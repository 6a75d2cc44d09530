package dev.chandler.aws.identity;

import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.Grants;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.Placement;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.Statement;
import dev.chandler.aws.TakenStatements;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The inline policies that Chandler writes to a role. Its own is named {@code access}. An adopted
 * role may already say the same under other names, and those statements stay where they are.
 *
 * @param wanted the statements, by the name of their policy
 * @param taken what has been taken over of each policy that the role had
 */
record RolePolicies(
    Placement place, Map<String, PolicyDocument> wanted, Map<String, TakenStatements> taken) {

  private static final String OWN = "access";

  static RolePolicies of(
      List<Statement> statements,
      Placement place,
      BlueprintContext context,
      Map<String, String> save) {
    var names = TakenStatements.names(context);
    var taken = new TreeMap<String, TakenStatements>();
    var wanted = new TreeMap<String, PolicyDocument>();
    for (var name : names.stream().filter(it -> !it.equals(TakenStatements.MAIN)).toList()) {
      var found = TakenStatements.of(name, statements, place.account(), context, save);
      if (!found.isEmpty()) {
        taken.put(name, found);
        wanted.put(name, found.held());
      }
    }
    var held =
        Grants.of(wanted.values().stream().reduce(PolicyDocument.EMPTY, PolicyDocument::plus));
    var rest = PolicyDocument.from(statements).only(it -> !held.imply(it));
    // Removing the policy from the stack would delete it, with whatever others have added to it.
    var hasPolicy = TakenStatements.savedKey(OWN, context);
    if (!names.isEmpty() && !rest.isEmpty()) {
      save.put(hasPolicy, "");
    }
    if (names.isEmpty() || !rest.isEmpty() || context.saved().containsKey(hasPolicy)) {
      wanted.merge(OWN, rest, PolicyDocument::plus);
    }
    return new RolePolicies(place, wanted, taken);
  }

  /**
   * The policies' resources. The role's own comes first, so that a statement which moves to it is
   * never missing.
   *
   * @param ofRole the argument that names the role
   */
  List<Resource> resources(Block ofRole) {
    var own = Stream.of(OWN).filter(wanted::containsKey).map(it -> resource(it, ofRole)).toList();
    var others =
        wanted.keySet().stream()
            .filter(it -> !it.equals(OWN))
            .map(it -> resource(it, ofRole).after(own));
    return Stream.concat(own.stream(), others).toList();
  }

  private Resource resource(String name, Block ofRole) {
    var document = AccessPolicy.document(wanted.getOrDefault(name, PolicyDocument.EMPTY));
    var isAdopted = place.history().keepsAsFound();
    return new Resource(
            "aws_iam_role_policy",
            name.equals(OWN) ? OWN : "found_" + Json.digest(name).substring(0, 12),
            ofRole
                .and("name", name)
                .and("policy", isAdopted ? KeptStatements.marked(document, true) : document))
        .settingFoundBy(
            new Resource.Setting(place.name() + ":" + name, () -> exists(name), isAdopted));
  }

  /** What has been taken over of the policy that a resource stands for. */
  TakenStatements takenOf(Resource resource) {
    return taken.getOrDefault(
        String.valueOf(resource.arguments().values().get("name")), TakenStatements.NONE);
  }

  private boolean exists(String name) {
    return AwsErrors.unlessAbsent(
            "reading the policy of " + place.name(),
            () ->
                Optional.of(
                    place
                        .aws()
                        .iam(place.connection())
                        .getRolePolicy(it -> it.roleName(place.name()).policyName(name))))
        .isPresent();
  }
}
