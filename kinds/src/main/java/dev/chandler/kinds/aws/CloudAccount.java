package dev.chandler.kinds.aws;

import com.google.common.collect.Maps;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.core.Reference;
import dev.chandler.tofu.Block;
import dev.chandler.tofu.Provider;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.arns.Arn;

/**
 * The outputs of an Account: its spec as last proven, and who Chandler turned out to be there.
 *
 * @param principal the ARN of the IAM user or role that Chandler acts as
 */
public record CloudAccount(
    String accountId,
    String principal,
    String region,
    @Nullable String roleArn,
    @Nullable String endpoint,
    @Nullable String namePrefix,
    Map<String, String> tags,
    @Nullable String permissionsBoundary,
    AccountSpec.@Nullable State state) {
  private static final String PROVIDER = "registry.terraform.io/hashicorp/aws";
  private static final String PROVIDER_VERSION = "6.46.0";
  private static final List<String> SERVICES = List.of("iam", "kms", "s3", "s3control", "sts");

  /** The provider's own default is 25, which holds a worker for many minutes. The line retries. */
  private static final int PROVIDER_RETRIES = 4;

  public static Reference of(CloudSpec spec) {
    return new Reference("Account", spec.account());
  }

  public Connection connection() {
    return new Connection(region, roleArn, endpoint);
  }

  public String partition() {
    return Arn.fromString(principal).partition();
  }

  public String dnsSuffix() {
    return partition().equals("aws-cn") ? "amazonaws.com.cn" : "amazonaws.com";
  }

  public Provider provider() {
    var settings =
        Block.of("region", region)
            .and("allowed_account_ids", List.of(accountId))
            .and("max_retries", PROVIDER_RETRIES);
    if (roleArn != null) {
      settings =
          settings.and(
              "assume_role", Block.of("role_arn", roleArn).and("session_name", Aws.SESSION_NAME));
    }
    if (endpoint != null) {
      var endpoints = new Block(Maps.toMap(SERVICES, _ -> endpoint));
      settings = settings.and("endpoints", endpoints).and("s3_use_path_style", true);
    }
    return new Provider(PROVIDER, PROVIDER_VERSION, settings);
  }
}
