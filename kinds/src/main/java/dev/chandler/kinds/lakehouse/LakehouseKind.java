package dev.chandler.kinds.lakehouse;

import dev.chandler.api.LakehouseSpec;
import dev.chandler.core.Blueprint;
import dev.chandler.core.Context;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.kinds.aws.AwsKind;
import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.CommonRisks;
import dev.chandler.kinds.aws.Need;
import dev.chandler.kinds.aws.NetworkRights;
import dev.chandler.kinds.aws.Placement;
import dev.chandler.kinds.aws.RoleRights;
import dev.chandler.kinds.aws.Rules;
import dev.chandler.kinds.bucket.BucketRights;
import dev.chandler.kinds.databricks.Login;
import dev.chandler.kinds.databricks.Principals;
import dev.chandler.kinds.databricks.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Whatever takes effect late is written as early as it can be, so the delays overlap. Chandler is
 * granted its rights by name while it is still the owner, and ownership moves last.
 */
public final class LakehouseKind implements AwsKind<LakehouseSpec> {
  /** Leaves room for the longest suffix in a bucket's name. */
  private static final int MAX_NAME_LENGTH = 53;

  @Override
  public List<Reference> references(LakehouseSpec spec) {
    return List.of(CloudAccount.of(spec));
  }

  @Override
  public List<Reference> watched(String name, LakehouseSpec spec) {
    return List.of(new Login(spec.databricks(), null).reference());
  }

  @Override
  public List<Need> needs() {
    return List.of(new BucketRights(), new RoleRights(), new NetworkRights());
  }

  @Override
  public Optional<Outputs> unbuilt() {
    return Optional.of(Outputs.of(LakehouseOutputs.UNBUILT));
  }

  @Override
  public List<Problem> problems(LakehouseSpec spec) {
    var rules =
        new Rules(spec)
            .refuseIf(
                spec.subnets().size() == 1 || (spec.vpc() != null && spec.subnets().isEmpty()),
                "spec.subnets",
                "Databricks needs two or more, each in a zone of its own");
    var admins = spec.admins();
    checkPrincipals(rules, "spec.admins.users", admins.users());
    checkPrincipals(rules, "spec.admins.groups", admins.groups());
    Optional.ofNullable(admins.group())
        .flatMap(
            it ->
                admins.groups().contains(it)
                    ? Optional.of("cannot be a member of itself")
                    : Principals.fault(it))
        .ifPresent(why -> rules.refuse("spec.admins.group", why));
    return rules.problems();
  }

  private static void checkPrincipals(Rules rules, String field, List<String> names) {
    Rules.each(
        field, names, (at, name) -> Principals.fault(name).ifPresent(why -> rules.refuse(at, why)));
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy", "databricks");
  }

  @Override
  public Blueprint blueprint(LakehouseSpec spec, Context context) {
    var place = Placement.of(spec, context, MAX_NAME_LENGTH);
    Storage.requireCommercial(place);
    var proven = context.proven();
    if (proven.text("name").filter(it -> !it.equals(place.name())).isPresent()) {
      throw Failure.permanent(
          Reason.NameTaken,
          "This object's state holds the workspace " + proven.text("name").orElseThrow(),
          "Give the object another name.");
    }
    var estate =
        new Estate(
            spec, place, new Login(spec.databricks(), proven.text(Estate.ACCOUNT_ID).orElse(null)));
    var stages =
        List.of(
            new Stage("network", _ -> new NetworkProof(estate)),
            new Stage("admins", _ -> new AdminsStep(estate)),
            new Stage("metastore", _ -> new MetastoreStep(estate)),
            new Stage("credential", _ -> new RootCredentialStep(estate)),
            new Stage("aws", made -> new LakehouseStack(estate, proven.plus(made)).step()),
            new Stage(
                "workspace",
                made -> new WorkspaceStep(estate, proven.plus(made).as(NetworkProof.Found.class))),
            new Stage("assignment", _ -> new AssignmentStep(estate)),
            new Stage("access", _ -> new AccessStep(estate)),
            new Stage("ownership", _ -> new OwnershipStep(estate)));
    return new Blueprint(
        place.save(),
        place.outputs().plus(new Outputs(Map.of("secret", spec.databricks()))),
        stages,
        _ -> Optional.empty());
  }

  /** A change of the workspace's account, network or credentials is refused outright. */
  @Override
  public DataRisks risks() {
    return CommonRisks.PLACED
        .and(Risk.KEEPS_LESS, "versioning")
        .and(Risk.PERMITS_LOSS, "forceDestroy")
        .and(
            Risk.NONE,
            """
            databricks vpc subnets credentialsId deploymentName namespaces admins owner defaultCatalog
            sampleData comment
            """);
  }
}
