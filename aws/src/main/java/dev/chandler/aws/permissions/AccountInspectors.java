package dev.chandler.aws.permissions;

import dev.chandler.api.AccountSpec;
import dev.chandler.aws.Aws;
import dev.chandler.aws.Connection;
import java.util.ArrayList;
import java.util.Optional;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;

/** Creates inspectors for Accounts, with the credentials of whoever runs a command. */
public final class AccountInspectors {
  private final Aws aws;

  private AccountInspectors(Aws aws) {
    this.aws = aws;
  }

  /**
   * Empty if the caller has no credentials. The credentials are checked once here, and not for each
   * call.
   */
  public static Optional<AccountInspectors> ofCaller() {
    var credentials = DefaultCredentialsProvider.builder().build();
    try {
      credentials.resolveCredentials();
      return Optional.of(new AccountInspectors(new Aws(credentials)));
    } catch (SdkException none) {
      return Optional.empty();
    }
  }

  /**
   * Connects through the Account's role if the caller may assume it, and directly if the caller is
   * in that AWS account. Reads with another account's credentials would prove nothing.
   */
  public ReadResult<AccountInspector> into(AccountSpec spec, String accountId) {
    var direct = new Connection(spec.region(), null, spec.endpoint());
    var own = accountOf("asking AWS who you are", direct);
    if (own instanceof ReadResult.Unknown<String>(var why, var denied)) {
      return new ReadResult.Unknown<>(why, denied);
    }
    var ways = new ArrayList<Connection>();
    var obstacle = "your AWS credentials are not of account " + accountId;
    if (spec.roleArn() != null) {
      var assumed = new Connection(spec.region(), spec.roleArn(), spec.endpoint());
      if (accountOf("assuming its role", assumed)
          instanceof ReadResult.Unknown<String>(var why, _)) {
        obstacle += ", and " + why;
      } else {
        ways.add(assumed);
      }
    }
    if (own.equals(new ReadResult.Found<>(accountId))) {
      ways.add(direct);
    }
    return ways.isEmpty()
        ? new ReadResult.Unknown<>(obstacle, true)
        : new ReadResult.Found<>(new AccountInspector(aws, ways));
  }

  private ReadResult<String> accountOf(String doing, Connection connection) {
    return AccountInspector.attempt(doing, () -> aws.sts(connection).getCallerIdentity().account());
  }
}
