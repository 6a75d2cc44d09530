package dev.chandler.sandbox.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteSource;
import dev.chandler.sandbox.databricks.AwsView;
import dev.chandler.sandbox.ec2.Networks;
import dev.chandler.sandbox.wire.Call;
import dev.chandler.sandbox.wire.Caller;
import dev.chandler.sandbox.wire.Moto;
import dev.chandler.sandbox.wire.Operation;
import dev.chandler.sandbox.wire.Refused;
import dev.chandler.sandbox.wire.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Answers the Databricks simulator's questions about AWS, using the same IAM checks that the
 * gateway applies to AWS calls.
 */
record GatewayAws(Moto moto, Directory directory) implements AwsView {
  private interface Inquiry<T> {
    T make() throws IOException;
  }

  @Override
  public Optional<Instant> unchangedSince(String roleArn) {
    return ask(() -> directory.role(roleArn).map(_ -> directory.unchangedSince(roleArn)));
  }

  @Override
  public boolean mayAssume(String principalArn, String roleArn, String externalId) {
    // Databricks' own principals are modelled as IAM users, whose policies allow everything.
    var caller = principalArn.equals(roleArn) ? session(roleArn) : new Caller(principalArn, "");
    var operation = new Operation("sts", "AssumeRole", "sts:AssumeRole", roleArn);
    var request = get("/?ExternalId=" + URLEncoder.encode(externalId, UTF_8));
    return ask(
        () -> {
          var role = directory.role(roleArn);
          return role.isPresent()
              && new Authorizer(directory).mayAssume(caller, role.get(), operation, request);
        });
  }

  @Override
  public boolean mayUse(String roleArn, String action, String s3Arn) {
    var caller = session(roleArn);
    var operation = new Operation("s3", action, action, s3Arn);
    var head = Moto.request("s3", "HEAD", "/" + operation.bucket().orElseThrow(), "");
    return ask(
        () -> {
          try {
            new Authorizer(directory).authorize(new Call(caller, "", operation, get("/")));
            return moto.read(caller.account(), head).succeeded();
          } catch (Refused denied) {
            return false;
          }
        });
  }

  @Override
  public boolean admitsDatabricks(String accountId, String action, String s3Arn) {
    var bucket = new Operation("s3", action, action, s3Arn).bucket().orElseThrow();
    var policy = ask(() -> directory.bucketPolicy(Caller.DEFAULT_ACCOUNT, bucket));
    var caller = new Caller(DATABRICKS, "");
    var context =
        Map.of(
            "aws:principaltag/databricksaccountid",
            accountId,
            "aws:principalarn",
            DATABRICKS,
            "aws:principalaccount",
            caller.account(),
            "aws:principalisawsservice",
            "false",
            "aws:securetransport",
            "true");
    var question = new Policy.Question(caller, action, s3Arn, context);
    return policy.permits(question);
  }

  @Override
  public Optional<Subnet> subnet(String awsAccount, String region, String id) {
    return ask(() -> new Networks(moto).subnet(awsAccount, region, id))
        .map(it -> new Subnet(it.vpcId(), it.zone()));
  }

  @Override
  public Optional<String> vpcOfSecurityGroup(String awsAccount, String region, String id) {
    return ask(() -> new Networks(moto).securityGroup(awsAccount, region, id))
        .map(Networks.SecurityGroup::vpcId);
  }

  private static Caller session(String roleArn) {
    return new Caller(roleArn, "databricks");
  }

  private static Request get(String target) {
    return new Request("GET", target, Map.of(), ByteSource.empty());
  }

  private static <T> T ask(Inquiry<T> inquiry) {
    try {
      return inquiry.make();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
