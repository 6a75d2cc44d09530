package dev.chandler.databricks.lakehouse;

import static java.util.Objects.requireNonNull;

import com.databricks.sdk.service.provisioning.CreateCredentialAwsCredentials;
import com.databricks.sdk.service.provisioning.CreateCredentialRequest;
import com.databricks.sdk.service.provisioning.CreateCredentialStsRole;
import com.databricks.sdk.service.provisioning.CreateNetworkRequest;
import com.databricks.sdk.service.provisioning.CreateStorageConfigurationRequest;
import com.databricks.sdk.service.provisioning.CreateWorkspaceRequest;
import com.databricks.sdk.service.provisioning.Credential;
import com.databricks.sdk.service.provisioning.Network;
import com.databricks.sdk.service.provisioning.NetworkHealth;
import com.databricks.sdk.service.provisioning.RootBucketInfo;
import com.databricks.sdk.service.provisioning.Workspace;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.databricks.DatabricksSession;
import dev.chandler.databricks.PlanBuilder;
import dev.chandler.databricks.Storage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The storage, network and credential configurations that a workspace is created from. None of them
 * can be updated.
 */
record Configurations(LakehouseParts parts, NetworkProof.Found network, DatabricksSession session) {
  /**
   * Adds the missing configurations. The credential configuration comes last, because it has to
   * wait for IAM to propagate.
   */
  void createMissing(PlanBuilder changes) {
    var account = session.account();
    var name = parts.derived();
    if (parts.storageConfiguration(session).isEmpty()) {
      var bucket = new RootBucketInfo().setBucketName(parts.rootBucket().name());
      changes.create(
          "storage configuration " + name,
          () ->
              account
                  .storage()
                  .create(
                      new CreateStorageConfigurationRequest()
                          .setStorageConfigurationName(name)
                          .setRootBucketInfo(bucket)));
    }
    if (networkId().isEmpty()) {
      changes.create(
          "network configuration " + networkName(),
          () ->
              account
                  .networks()
                  .create(
                      new CreateNetworkRequest()
                          .setNetworkName(networkName())
                          .setVpcId(network.vpcId())
                          .setSubnetIds(network.subnetIds())
                          .setSecurityGroupIds(
                              List.of(requireNonNull(network.securityGroupId())))));
    }
    var given = parts.spec().credentialsId();
    if (given != null && DatabricksSession.find(() -> account.credentials().get(given)).isEmpty()) {
      throw Failure.invalid(
          "spec.credentialsId",
          "the Databricks account has no such credential configuration",
          "Fix it, or leave it out.");
    }
    if (credentialsId().isEmpty()) {
      var role =
          new CreateCredentialAwsCredentials()
              .setStsRole(
                  new CreateCredentialStsRole().setRoleArn(Storage.roleArn(parts.named(""))));
      changes.create(
          "credential configuration " + name,
          () ->
              account
                  .credentials()
                  .create(
                      new CreateCredentialRequest()
                          .setCredentialsName(name)
                          .setAwsCredentials(role)));
    }
  }

  /** Returns the request that creates the workspace. Call this once the configurations exist. */
  CreateWorkspaceRequest request() {
    Supplier<Failure> unseen =
        () ->
            Failure.notYetVisible("Databricks does not show the workspace's configurations yet")
                .polledOften();
    return new CreateWorkspaceRequest()
        .setWorkspaceName(parts.place().name())
        .setDeploymentName(parts.spec().deploymentName())
        .setAwsRegion(parts.place().region())
        .setStorageConfigurationId(
            parts.storageConfiguration(session).orElseThrow(unseen).getStorageConfigurationId())
        .setNetworkId(networkId().orElseThrow(unseen))
        .setCredentialsId(credentialsId().orElseThrow(unseen));
  }

  /** Returns the spec field that an existing workspace does not match, if any. */
  Optional<String> misfit(Workspace workspace) {
    if (!networkId().equals(Optional.ofNullable(workspace.getNetworkId()))) {
      return Optional.of("spec.subnets");
    }
    if (!credentialsId().equals(Optional.ofNullable(workspace.getCredentialsId()))) {
      return Optional.of("spec.credentialsId");
    }
    return Optional.ofNullable(parts.spec().deploymentName())
        .filter(it -> !workspace.getDeploymentName().endsWith(it))
        .map(_ -> "spec.deploymentName");
  }

  /** What Databricks found wrong with a workspace's network. */
  Stream<String> complaints(Workspace workspace) {
    return networks()
        .filter(it -> it.getNetworkId().equals(workspace.getNetworkId()))
        .flatMap(it -> DatabricksSession.each(it.getErrorMessages()))
        .map(NetworkHealth::getErrorMessage);
  }

  void deleteAll(PlanBuilder changes) {
    var account = session.account();
    networks()
        .forEach(
            it ->
                changes.delete(
                    "network configuration " + it.getNetworkName(),
                    false,
                    () -> account.networks().delete(it.getNetworkId())));
    ownCredentials()
        .ifPresent(
            id ->
                changes.delete(
                    "credential configuration " + parts.derived(),
                    false,
                    () -> account.credentials().delete(id)));
    parts
        .storageConfiguration(session)
        .ifPresent(
            it ->
                changes.delete(
                    "storage configuration " + parts.derived(),
                    false,
                    () -> account.storage().delete(it.getStorageConfigurationId())));
  }

  /** The name includes a digest of the network, so a corrected network gets a new configuration. */
  String networkName() {
    return parts.derived() + "-" + Json.digest(network).substring(0, 8);
  }

  private Stream<Network> networks() {
    return DatabricksSession.each(session.account().networks().list())
        .filter(it -> it.getNetworkName().startsWith(parts.derived() + "-"));
  }

  private Optional<String> networkId() {
    return networks()
        .filter(it -> it.getNetworkName().equals(networkName()))
        .findFirst()
        .map(Network::getNetworkId);
  }

  private Optional<String> credentialsId() {
    return Optional.ofNullable(parts.spec().credentialsId()).or(this::ownCredentials);
  }

  private Optional<String> ownCredentials() {
    return DatabricksSession.each(session.account().credentials().list())
        .filter(it -> parts.derived().equals(it.getCredentialsName()))
        .findFirst()
        .map(Credential::getCredentialsId);
  }
}
