package dev.chandler.bench.lakehouse;

import com.databricks.sdk.AccountClient;
import com.databricks.sdk.WorkspaceClient;
import com.databricks.sdk.core.DatabricksError;
import com.databricks.sdk.service.catalog.AwsIamRoleRequest;
import com.databricks.sdk.service.catalog.CreateCatalog;
import com.databricks.sdk.service.catalog.CreateExternalLocation;
import com.databricks.sdk.service.catalog.CreateMetastore;
import com.databricks.sdk.service.catalog.CreateMetastoreAssignment;
import com.databricks.sdk.service.catalog.CreateSchema;
import com.databricks.sdk.service.catalog.CreateStorageCredential;
import com.databricks.sdk.service.catalog.UpdateMetastore;
import com.databricks.sdk.service.iam.CreateAccountGroupRequest;
import com.databricks.sdk.service.iam.ListAccountServicePrincipalsRequest;
import com.databricks.sdk.service.iam.Patch;
import com.databricks.sdk.service.iam.PatchAccountGroupRequest;
import com.databricks.sdk.service.iam.PatchOp;
import com.databricks.sdk.service.iam.PatchSchema;
import com.databricks.sdk.service.provisioning.CreateCredentialAwsCredentials;
import com.databricks.sdk.service.provisioning.CreateCredentialRequest;
import com.databricks.sdk.service.provisioning.CreateCredentialStsRole;
import com.databricks.sdk.service.provisioning.CreateNetworkRequest;
import com.databricks.sdk.service.provisioning.CreateStorageConfigurationRequest;
import com.databricks.sdk.service.provisioning.CreateWorkspaceRequest;
import com.databricks.sdk.service.provisioning.RootBucketInfo;
import com.databricks.sdk.service.provisioning.Workspace;
import dev.chandler.sandbox.databricks.Simulator;
import dev.chandler.sandbox.databricks.inprocess.InProcess;
import dev.chandler.sandbox.databricks.inprocess.VirtualAws;
import dev.chandler.sandbox.databricks.inprocess.VirtualClock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The control: the calls from the bug report databricks/terraform-provider-databricks#2421, in
 * their original order.
 *
 * <p>The control gets the benefit of every doubt. Its roles are correct, the caller is in the
 * owning group, and everything before the metastore has taken effect when the workspace is ready.
 * So only the owner, the assignment and the root credential can take effect late.
 */
public final class OriginalOrder {
  public static final String METASTORE = "test-us-west-2";

  private static final String REGION = "us-west-2";
  private static final String GROUP = "metastore-admins";
  private static final String ROLES = "arn:aws:iam::123456789012:role/";
  private static final Duration SLEEP = Duration.ofSeconds(10);

  private final Simulator simulator;
  private final VirtualClock clock;
  private final AccountClient account;
  private final ArrayDeque<Runnable> steps = new ArrayDeque<>();

  /** Creates everything that precedes the metastore, in the account named {@code default}. */
  public OriginalOrder(Simulator simulator, VirtualAws aws, VirtualClock clock) {
    this.simulator = simulator;
    this.clock = clock;
    account = new InProcess(simulator).accountClient("default");
    Stream.of("cross-account", "metastore", "tables")
        .forEach(it -> aws.putRole(ROLES + it, VirtualAws.ANY_EXTERNAL_ID));
    // Ten minutes is longer than any lag that is worth measuring, so the roles have propagated.
    clock.advance(Duration.ofMinutes(10));
    makeGroup();
    var workspace = makeWorkspace();
    settle();
    plan(account.getWorkspaceClient(workspace), workspace.getWorkspaceId());
  }

  /** Runs one apply, which stops at the first error. The next apply resumes at the failed call. */
  public Optional<DatabricksError> apply() {
    try {
      while (!steps.isEmpty()) {
        steps.getFirst().run();
        steps.removeFirst();
      }
      return Optional.empty();
    } catch (DatabricksError error) {
      return Optional.of(error);
    }
  }

  private void plan(WorkspaceClient client, long workspaceId) {
    var metastores = client.metastores();
    var id =
        metastores
            .create(
                new CreateMetastore()
                    .setName(METASTORE)
                    .setRegion(REGION)
                    .setStorageRoot("s3://test-metastore/metastore"))
            .getMetastoreId();
    steps.add(() -> metastores.update(new UpdateMetastore().setId(id).setOwner(GROUP)));
    steps.add(
        () ->
            metastores.assign(
                new CreateMetastoreAssignment()
                    .setWorkspaceId(workspaceId)
                    .setMetastoreId(id)
                    .setDefaultCatalogName("main")));
    steps.add(() -> clock.advance(SLEEP));
    steps.add(() -> makeCredential(client, "metastore"));
    steps.add(
        () ->
            metastores.update(
                new UpdateMetastore()
                    .setId(id)
                    .setStorageRootCredentialId(
                        client.storageCredentials().get("metastore").getId())));
    steps.add(() -> clock.advance(SLEEP));
    steps.add(() -> makeCredential(client, "tables"));
    steps.add(
        () ->
            client
                .externalLocations()
                .create(
                    new CreateExternalLocation()
                        .setName("test-db")
                        .setUrl("s3://test-tables")
                        .setCredentialName("tables")));
    steps.add(() -> client.catalogs().create(new CreateCatalog().setName("test-cat")));
    for (var schema : List.of("gold", "silver", "bronze")) {
      steps.add(
          () ->
              client
                  .schemas()
                  .create(new CreateSchema().setCatalogName("test-cat").setName(schema)));
    }
  }

  private static void makeCredential(WorkspaceClient client, String name) {
    client
        .storageCredentials()
        .create(
            new CreateStorageCredential()
                .setName(name)
                .setAwsIamRole(new AwsIamRoleRequest().setRoleArn(ROLES + name)));
  }

  private void makeGroup() {
    var group = account.groupsV2().create(new CreateAccountGroupRequest().setDisplayName(GROUP));
    var filter = "applicationId eq \"" + account.config().getClientId() + "\"";
    var caller =
        account
            .servicePrincipalsV2()
            .list(new ListAccountServicePrincipalsRequest().setFilter(filter))
            .iterator()
            .next();
    var add =
        new Patch()
            .setOp(PatchOp.ADD)
            .setPath("members")
            .setValue(List.of(Map.of("value", caller.getId())));
    account
        .groupsV2()
        .patch(
            new PatchAccountGroupRequest()
                .setId(group.getId())
                .setSchemas(List.of(PatchSchema.URN_IETF_PARAMS_SCIM_API_MESSAGES_2_0_PATCH_OP))
                .setOperations(List.of(add)));
  }

  private Workspace makeWorkspace() {
    var role = new CreateCredentialStsRole().setRoleArn(ROLES + "cross-account");
    var credentials =
        account
            .credentials()
            .create(
                new CreateCredentialRequest()
                    .setCredentialsName("test")
                    .setAwsCredentials(new CreateCredentialAwsCredentials().setStsRole(role)));
    var storage =
        account
            .storage()
            .create(
                new CreateStorageConfigurationRequest()
                    .setStorageConfigurationName("test")
                    .setRootBucketInfo(new RootBucketInfo().setBucketName("test-root")));
    var network =
        account
            .networks()
            .create(
                new CreateNetworkRequest()
                    .setNetworkName("test")
                    .setVpcId(VirtualAws.VPC)
                    .setSubnetIds(VirtualAws.SUBNETS)
                    .setSecurityGroupIds(List.of("sg-0a")));
    return account
        .workspaces()
        .create(
            new CreateWorkspaceRequest()
                .setWorkspaceName("test")
                .setAwsRegion(REGION)
                .setCredentialsId(credentials.getCredentialsId())
                .setStorageConfigurationId(storage.getStorageConfigurationId())
                .setNetworkId(network.getNetworkId()))
        .getResponse();
  }

  private void settle() {
    for (var next = simulator.nextEffect(); next.isPresent(); next = simulator.nextEffect()) {
      clock.advanceTo(next.get());
    }
  }
}
