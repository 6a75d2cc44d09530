package dev.chandler.databricks.lakehouse;

import dev.chandler.api.LakehouseSpec;
import dev.chandler.aws.AwsGateways;
import dev.chandler.aws.AwsKind;
import dev.chandler.aws.BoundaryShare;
import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.CommonRisks;
import dev.chandler.aws.IamRequirement;
import dev.chandler.aws.NetworkPermissions;
import dev.chandler.aws.Permission;
import dev.chandler.aws.Placement;
import dev.chandler.aws.RolePermissions;
import dev.chandler.aws.SpecRules;
import dev.chandler.aws.bucket.BucketPermissions;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.DataRisks;
import dev.chandler.core.DataRisks.Risk;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Problem;
import dev.chandler.core.Reason;
import dev.chandler.core.Reference;
import dev.chandler.core.Stage;
import dev.chandler.core.kind.HasPlaceholderOutputs;
import dev.chandler.core.kind.WatchesObjects;
import dev.chandler.databricks.Databricks;
import dev.chandler.databricks.DatabricksLogin;
import dev.chandler.databricks.Principals;
import dev.chandler.databricks.Storage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The Lakehouse kind. Changes that are slow to take effect are made as early as possible, so that
 * their delays overlap. Chandler grants itself its privileges while it still owns the metastore,
 * and transfers ownership last.
 */
public record LakehouseKind(AwsGateways gateways, Databricks databricks)
    implements AwsKind<LakehouseSpec>,
        WatchesObjects<LakehouseSpec>,
        HasPlaceholderOutputs<LakehouseSpec> {
  /** Leaves room for the longest suffix in a bucket's name. */
  private static final int MAX_NAME_LENGTH = 53;

  @Override
  public List<Reference> references(LakehouseSpec spec) {
    return List.of(CloudAccount.of(spec));
  }

  @Override
  public List<Reference> watched(String name, LakehouseSpec spec) {
    return List.of(new DatabricksLogin(spec.databricks(), null).reference());
  }

  @Override
  public List<IamRequirement> iamRequirements() {
    return List.of(new BucketPermissions(), new RolePermissions(), new NetworkPermissions());
  }

  /**
   * A workspace's role launches EC2 instances, and a storage role must be able to assume itself.
   */
  @Override
  public List<BoundaryShare> boundaryShare() {
    return Stream.of(
            Permission.of(
                "ec2",
                """
                *Fleet* *IamInstanceProfile* *LaunchTemplate* *SecurityGroupEgress *SecurityGroupIngress
                *Spot* AssignPrivateIpAddresses AttachVolume CreateTags CreateVolume DeleteTags DeleteVolume
                Describe* DetachVolume RunInstances TerminateInstances
                """,
                "*"),
            Permission.of(
                "iam",
                "CreateServiceLinkedRole PutRolePolicy",
                ":*:role/aws-service-role/spot.amazonaws.com/*"),
            Permission.of("s3", "Get* List*", "::databricks-datasets-oregon*"),
            Permission.of("sts", "AssumeRole", "*")
                .on("arn:{partition}:iam::{account}:role/{name}"))
        .map(it -> new BoundaryShare(BoundaryShare.Purpose.DATABRICKS, it))
        .toList();
  }

  @Override
  public Outputs placeholderOutputs() {
    return Outputs.of(LakehouseOutputs.UNBUILT);
  }

  @Override
  public List<Problem> problems(LakehouseSpec spec) {
    var rules =
        new SpecRules(spec)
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

  private static void checkPrincipals(SpecRules rules, String field, List<String> names) {
    SpecRules.each(
        field, names, (at, name) -> Principals.fault(name).ifPresent(why -> rules.refuse(at, why)));
  }

  @Override
  public Set<String> removalFields() {
    return Set.of("forceDestroy", "databricks");
  }

  @Override
  public Blueprint blueprint(LakehouseSpec spec, BlueprintContext context) {
    var place = Placement.of(spec, context, gateways, MAX_NAME_LENGTH);
    Storage.requireCommercial(place);
    var proven = context.proven();
    if (proven.text("name").filter(it -> !it.equals(place.name())).isPresent()) {
      throw Failure.permanent(
          Reason.NameTaken,
          "This object's state holds the workspace " + proven.text("name").orElseThrow(),
          "Give the object another name.");
    }
    var parts =
        new LakehouseParts(
            spec,
            place,
            new DatabricksLogin(
                spec.databricks(), proven.text(LakehouseParts.ACCOUNT_ID).orElse(null)),
            databricks);
    var stages =
        List.of(
            new Stage("network", _ -> new NetworkProof(parts)),
            new Stage("admins", _ -> new AdminsStep(parts)),
            new Stage("metastore", _ -> new MetastoreStep(parts)),
            new Stage("credential", _ -> new RootCredentialStep(parts)),
            new Stage("aws", made -> new LakehouseStack(parts, proven.plus(made)).step()),
            new Stage(
                "workspace",
                made -> new WorkspaceStep(parts, proven.plus(made).as(NetworkProof.Found.class))),
            new Stage("assignment", _ -> new AssignmentStep(parts)),
            new Stage("access", _ -> new AccessStep(parts)),
            new Stage("ownership", _ -> new OwnershipStep(parts)));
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
