package dev.chandler.sandbox.client;

import com.databricks.sdk.AccountClient;
import com.databricks.sdk.service.catalog.AccountsCreateMetastore;
import com.databricks.sdk.service.catalog.AccountsCreateMetastoreAssignment;
import com.databricks.sdk.service.catalog.AccountsCreateStorageCredential;
import com.databricks.sdk.service.catalog.AwsIamRoleRequest;
import com.databricks.sdk.service.catalog.CreateAccountsMetastore;
import com.databricks.sdk.service.catalog.CreateAccountsStorageCredential;
import com.databricks.sdk.service.catalog.CreateCatalog;
import com.databricks.sdk.service.catalog.CreateExternalLocation;
import com.databricks.sdk.service.catalog.CreateMetastoreAssignment;
import com.databricks.sdk.service.provisioning.CreateCredentialAwsCredentials;
import com.databricks.sdk.service.provisioning.CreateCredentialRequest;
import com.databricks.sdk.service.provisioning.CreateCredentialStsRole;
import com.databricks.sdk.service.provisioning.CreateNetworkRequest;
import com.databricks.sdk.service.provisioning.CreateStorageConfigurationRequest;
import com.databricks.sdk.service.provisioning.CreateWorkspaceRequest;
import com.databricks.sdk.service.provisioning.RootBucketInfo;
import com.databricks.sdk.service.provisioning.Workspace;
import java.util.List;

/** The calls that lead up to what a test is about. Every object gets the same name. */
public record Setup(AccountClient account, String name) {
  public static final String REGION = "us-east-1";

  public String credentials(String role) {
    var sts = new CreateCredentialStsRole().setRoleArn(role);
    return account
        .credentials()
        .create(
            new CreateCredentialRequest()
                .setCredentialsName(name)
                .setAwsCredentials(new CreateCredentialAwsCredentials().setStsRole(sts)))
        .getCredentialsId();
  }

  public String storage() {
    return account
        .storage()
        .create(
            new CreateStorageConfigurationRequest()
                .setStorageConfigurationName(name)
                .setRootBucketInfo(new RootBucketInfo().setBucketName(name)))
        .getStorageConfigurationId();
  }

  public Workspace workspace(String role, String vpc, List<String> subnets, List<String> groups) {
    var network =
        account
            .networks()
            .create(
                new CreateNetworkRequest()
                    .setNetworkName(name)
                    .setVpcId(vpc)
                    .setSubnetIds(subnets)
                    .setSecurityGroupIds(groups));
    return account
        .workspaces()
        .create(
            new CreateWorkspaceRequest()
                .setWorkspaceName(name)
                .setAwsRegion(REGION)
                .setCredentialsId(credentials(role))
                .setStorageConfigurationId(storage())
                .setNetworkId(network.getNetworkId()))
        .getResponse();
  }

  public String metastore(Workspace workspace) {
    var info = new CreateAccountsMetastore().setName(name).setRegion(REGION);
    var id =
        account
            .metastores()
            .create(new AccountsCreateMetastore().setMetastoreInfo(info))
            .getMetastoreInfo()
            .getMetastoreId();
    account
        .metastoreAssignments()
        .create(
            new AccountsCreateMetastoreAssignment()
                .setWorkspaceId(workspace.getWorkspaceId())
                .setMetastoreId(id)
                .setMetastoreAssignment(new CreateMetastoreAssignment().setMetastoreId(id)));
    return id;
  }

  /** Gives the external id that the role is to ask for. */
  public String storageCredential(String metastore, String role) {
    var info =
        new CreateAccountsStorageCredential()
            .setName(name)
            .setAwsIamRole(new AwsIamRoleRequest().setRoleArn(role));
    return account
        .storageCredentials()
        .create(
            new AccountsCreateStorageCredential()
                .setMetastoreId(metastore)
                .setCredentialInfo(info)
                .setSkipValidation(true))
        .getCredentialInfo()
        .getAwsIamRole()
        .getExternalId();
  }

  public CreateExternalLocation location() {
    return new CreateExternalLocation()
        .setName(name)
        .setUrl("s3://" + name)
        .setCredentialName(name);
  }

  public CreateCatalog catalog(String catalog) {
    return new CreateCatalog().setName(catalog).setStorageRoot("s3://" + name + "/" + catalog);
  }
}
