package dev.chandler.importers.kinds;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.aws.AllowedAccess;
import dev.chandler.aws.KeptStatements;
import dev.chandler.aws.OutsideStatements;
import dev.chandler.aws.PolicyDocument;
import dev.chandler.aws.identity.IdentityKind;
import dev.chandler.importers.estate.Draft;
import dev.chandler.importers.estate.Drafts;
import dev.chandler.importers.estate.Instance;
import dev.chandler.importers.estate.Remark;
import dev.chandler.importers.estate.Translator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An {@code aws_iam_role} and its policies as an Identity. */
final class IdentityTranslator implements Translator {

  private static final Map<String, Object> DEFAULTS =
      Map.of("path", "/", "max_session_duration", 3600);

  @Override
  public void draft(Drafts drafts) {
    for (var role : drafts.free("aws_iam_role")) {
      var trust = FoundStatement.policy(role.text("assume_role_policy"));
      var users = RoleUsers.of(role, trust, drafts);
      var boundary = boundaryLackedBy(role, drafts);
      var policies = new RolePolicyParts(role, drafts.estate());
      if (!users.onlyElsewhere().isEmpty()) {
        policies.leave(
            drafts,
            "is for pods in "
                + String.join(" and ", users.onlyElsewhere())
                + ". Import it with that --namespace");
      } else if (boundary.isEmpty()) {
        adopt(drafts.adopt("Identity", role, role.text("name")), trust, users, drafts);
      } else if (users.haveWebIdentity()) {
        var identity = drafts.use("Identity", role, role.text("name"));
        identity.set("roleArn", role.arn());
        users.setIn(identity);
        policies.leave(drafts, identity + " uses it as it is, since " + lacks(boundary.get()));
      } else {
        policies.leave(drafts, lacks(boundary.get()));
      }
    }
  }

  private static Optional<String> boundaryLackedBy(Instance role, Drafts drafts) {
    return drafts
        .target()
        .specOf(drafts.accountFor(role))
        .map(AccountSpec::permissionsBoundary)
        .filter(it -> !it.equals(role.text("permissions_boundary")));
  }

  private static String lacks(String boundary) {
    return "Chandler may change only a role that has the boundary "
        + boundary
        + ". To move it, attach that, see that its users still work, and import it again";
  }

  private static void adopt(Draft identity, PolicyDocument trust, RoleUsers users, Drafts drafts) {
    users.setIn(identity);
    var known = drafts.target().specOf(identity.account());
    for (var association : users.ownAssociations()) {
      var isListed =
          known.stream()
              .allMatch(
                  it ->
                      it.clusters().stream()
                          .anyMatch(
                              cluster -> cluster.name().equals(association.text("cluster_name"))));
      if (isListed && !users.haveWebIdentity()) {
        identity.take(association);
      } else {
        drafts.leave(
            association,
            isListed
                ? identity + " has the delivery WebIdentity"
                : "the Account does not list its cluster");
      }
    }
    var account = FoundStatement.accountOf(identity, drafts, trust);
    var others =
        withoutChandler(identity, trust)
            .only(it -> !users.accountFor(new FoundStatement(it, account), known));
    var carried =
        Carried.of(
            others,
            account,
            it -> trusted(new FoundStatement(it, account)),
            it -> new OutsideStatements(account).trusting(AllowedAccess.asStatement(it)));
    identity.set("trust", carried.items());
    carried.reportRest(identity, identity.main(), "the trust policy");
    trust.statements().forEach(it -> remarkIfLax(identity, new FoundStatement(it, account)));
    new RolePolicyParts(identity.main(), drafts.estate()).attachTo(identity);
    identity.copyOverrides(IdentityKind.OVERRIDES, DEFAULTS, "force_detach_policies");
  }

  /** Leaves out Chandler's trust in itself, which is the first that it writes to a role. */
  private static PolicyDocument withoutChandler(Draft identity, PolicyDocument trust) {
    var written =
        trust.only(KeptStatements::isOwn).isEmpty() ? trust : trust.only(KeptStatements::isOwn);
    var own =
        written.only(it -> !PolicyDocument.denies(it)).statements().stream()
            .findFirst()
            .filter(_ -> Drafts.ownerOf(identity.main()).isPresent());
    return trust.only(it -> !own.equals(Optional.of(it)));
  }

  private static List<IdentitySpec.Trust> trusted(FoundStatement statement) {
    return statement.principals().stream()
        .map(it -> new IdentitySpec.Trust(it, statement.conditions()))
        .toList();
  }

  private static void remarkIfLax(Draft identity, FoundStatement statement) {
    if (PolicyDocument.denies(statement.json())) {
      return;
    }
    var isOidc = statement.json().at("/Principal/Federated").toString().contains(":oidc-provider/");
    if (statement.principals().contains("*") && !statement.hasConditionOn(".*")) {
      identity.remark(Remark.Kind.TIGHTEN, "every AWS account may assume it");
    } else if (isOidc && !statement.hasConditionOn(".*:sub")) {
      identity.remark(
          Remark.Kind.TIGHTEN,
          "it trusts every token of an OIDC provider. Add a condition on sub in AWS");
    } else if (isOidc && !statement.hasConditionOn(".*:aud")) {
      identity.remark(
          Remark.Kind.TIGHTEN,
          "its trust policy does not check a token's audience. Add a condition on aud in AWS");
    }
  }

  @Override
  public void link(Draft identity, Drafts drafts) {
    if (!identity.spec().has("roleArn")) {
      new RoleAccess(identity, drafts)
          .carry(new RolePolicyParts(identity.main(), drafts.estate()).inline());
    }
  }
}
