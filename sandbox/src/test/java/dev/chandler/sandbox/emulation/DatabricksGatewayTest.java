package dev.chandler.sandbox.emulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.databricks.sdk.core.commons.CommonsHttpClient;
import com.databricks.sdk.core.error.platform.PermissionDenied;
import com.databricks.sdk.core.http.HttpClient;
import com.databricks.sdk.service.provisioning.WorkspaceStatus;
import dev.chandler.api.Network;
import dev.chandler.core.Json;
import dev.chandler.sandbox.Sandbox;
import dev.chandler.sandbox.client.Cloud;
import dev.chandler.sandbox.client.Setup;
import dev.chandler.sandbox.cloud.Fault;
import dev.chandler.sandbox.cloud.Keys;
import dev.chandler.sandbox.databricks.AwsView;
import dev.chandler.sandbox.databricks.inprocess.InProcess;
import java.io.IOException;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The simulator over HTTP, on the sandbox's own IAM, S3 and EC2. */
@NeedsSandbox
class DatabricksGatewayTest {
  private static final String OWN_ACCOUNT = "arn:aws:iam::123456789012:root";

  private final Emulator emulator;
  private final Cloud cloud;
  private final String name;
  private final Setup setup;

  DatabricksGatewayTest(Team team) throws IOException {
    emulator = team.emulator();
    cloud = emulator.cloud();
    name = team.prefix() + "lake";
    var secret = emulator.gateway().databricksAccount(name);
    var real = new CommonsHttpClient.Builder().withTimeoutSeconds(60).build();
    HttpClient http =
        request -> {
          var url = request.getUrl();
          try {
            return real.execute(request.withUrl(url.replace("https:/", secret.get("endpoint"))));
          } finally {
            request.withUrl(url);
          }
        };
    setup = new Setup(InProcess.accountClient(http, secret), name);
  }

  @Test
  void rolesAndBucketsAreCheckedAgainstTheEmulatedCloud() throws IOException {
    var role = "arn:aws:iam::123456789012:role/" + name;
    var accountId = setup.account().config().getAccountId();
    cloud.s3().createBucket(it -> it.bucket(name));
    assertThatThrownBy(() -> setup.credentials(role)).hasMessageContaining("Failed credential");
    assertThatThrownBy(setup::storage).hasMessageContaining("Failed storage");

    cloud
        .iam()
        .createRole(
            it ->
                it.roleName(name)
                    .assumeRolePolicyDocument(policy(trust(AwsView.DATABRICKS, accountId))));
    var tagged =
        """
        {"Effect": "Allow", "Principal": {"AWS": "%s"}, "Action": "s3:*", "Resource": ["arn:aws:s3:::%s", "arn:aws:s3:::%<s/*"],
         "Condition": {"StringEquals": {"aws:PrincipalTag/DatabricksAccountId": "%s"}}}"""
            .formatted(AwsView.DATABRICKS, name, accountId);
    cloud.s3().putBucketPolicy(it -> it.bucket(name).policy(policy(tagged)));
    cloud.put(name, "key", "The policy does not shut its owner out");
    var network =
        Json.read(
            emulator.gateway().control("ec2", "network", Keys.DEFAULT_ACCOUNT, Sandbox.REGION),
            Network.class);
    var workspace =
        setup.workspace(
            role, network.vpcId(), network.subnetIds(), network.clientSecurityGroupIds());
    assertThat(workspace.getWorkspaceStatus()).isEqualTo(WorkspaceStatus.RUNNING);

    var externalId = setup.storageCredential(setup.metastore(workspace), role);
    var locations = setup.account().getWorkspaceClient(workspace).externalLocations();
    retrust(trust(AwsView.UNITY_CATALOG, accountId));
    assertThatThrownBy(() -> locations.create(setup.location()))
        .hasMessageContaining("could not be assumed");
    retrust(trust(AwsView.UNITY_CATALOG, externalId));
    assertThatThrownBy(() -> locations.create(setup.location()))
        .hasMessageContaining("not self-assuming");
    retrust(trust(AwsView.UNITY_CATALOG, externalId), trust(OWN_ACCOUNT, externalId));
    allow("sts:AssumeRole");
    assertThatThrownBy(() -> locations.create(setup.location()))
        .hasMessageContaining("does not have READ");
    allow("*");
    try (var _ = emulator.inject(Fault.of(Fault.Effect.DENY, "POST external-locations", name))) {
      assertThatThrownBy(() -> locations.create(setup.location()))
          .isInstanceOf(PermissionDenied.class);
    }
    locations.create(setup.location());

    var call = emulator.log().calls(name + "/" + name).getLast();
    assertThat(Stream.of("service", "action", "write", "status").map(it -> call.path(it).asText()))
        .containsExactly("databricks", "POST external-locations", "true", "200");
  }

  private void retrust(String... statements) {
    cloud.iam().updateAssumeRolePolicy(it -> it.roleName(name).policyDocument(policy(statements)));
  }

  private void allow(String action) {
    var statement =
        "{\"Effect\": \"Allow\", \"Action\": \"%s\", \"Resource\": \"*\"}".formatted(action);
    cloud
        .iam()
        .putRolePolicy(it -> it.roleName(name).policyName("own").policyDocument(policy(statement)));
  }

  private static String trust(String principal, String externalId) {
    return """
        {"Effect": "Allow", "Principal": {"AWS": "%s"}, "Action": "sts:AssumeRole",
         "Condition": {"StringEquals": {"sts:ExternalId": "%s"}}}"""
        .formatted(principal, externalId);
  }

  private static String policy(String... statements) {
    return "{\"Version\": \"2012-10-17\", \"Statement\": [" + String.join(",", statements) + "]}";
  }
}
