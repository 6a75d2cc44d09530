package dev.chandler.aws.identity;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.aws.Aws;
import dev.chandler.aws.AwsErrors;
import dev.chandler.aws.CloudNames;
import dev.chandler.aws.Connection;
import dev.chandler.core.Address;
import dev.chandler.core.Failure;
import dev.chandler.core.TemporaryCredentials;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sts.model.Credentials;

/**
 * How to get credentials for a role. It is stored in the Ledger as the binding's lease.
 *
 * @param seconds null for an hour
 */
public record RoleSession(
    Connection connection,
    String roleArn,
    String name,
    @Nullable Integer seconds,
    @Nullable String externalId) {
  /**
   * The longest session that STS gives to a caller that is itself a role, as the operator usually
   * is.
   */
  static final int HOUR = 3600;

  private static final int MAX_NAME_LENGTH = 64;

  /** The session name, which tells CloudTrail which workload made a call. */
  public static String nameFor(Address address) {
    var plain = address.namespace() + "." + address.name();
    return plain.length() <= MAX_NAME_LENGTH
        ? plain
        : CloudNames.derive(null, address, MAX_NAME_LENGTH);
  }

  /**
   * Starts a session, and returns its credential files.
   *
   * @throws Failure if no session was started; it is a plain temporary failure unless STS refused
   */
  public TemporaryCredentials issue(Aws aws) {
    try {
      return CredentialFiles.grant(start(aws));
    } catch (SdkException e) {
      var message = AwsErrors.describe("assuming " + roleArn, e);
      throw AwsErrors.code(e).matches("AccessDenied|ValidationError")
          ? Failure.notYetVisible(message)
          : Failure.temporary(message);
    }
  }

  /**
   * Starts a session. If STS refuses the requested duration, falls back to an hour, which is always
   * allowed.
   */
  Credentials start(Aws aws) {
    int wanted = requireNonNullElse(seconds, HOUR);
    try {
      return start(aws, wanted);
    } catch (SdkException e) {
      if (wanted > HOUR && AwsErrors.code(e).equals("ValidationError")) {
        return start(aws, HOUR);
      }
      throw e;
    }
  }

  private Credentials start(Aws aws, int duration) {
    return aws.sts(connection)
        .assumeRole(
            request ->
                request
                    .roleArn(roleArn)
                    .roleSessionName(name)
                    .externalId(externalId)
                    .durationSeconds(duration))
        .credentials();
  }
}
