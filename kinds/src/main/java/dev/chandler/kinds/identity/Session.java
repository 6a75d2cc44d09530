package dev.chandler.kinds.identity;

import dev.chandler.core.Address;
import dev.chandler.kinds.aws.Aws;
import dev.chandler.kinds.aws.CloudNames;
import dev.chandler.kinds.aws.Connection;
import software.amazon.awssdk.services.sts.model.Credentials;

/** How to get credentials for a role. It is stored in the Ledger as the binding's lease. */
record Session(Connection connection, String roleArn, String name) {
  /** The longest that STS gives to a caller that is itself a role, as the operator usually is. */
  private static final int SECONDS = 3600;

  private static final int MAX_NAME_LENGTH = 64;

  /** Tells CloudTrail which workload made a call. */
  static String nameFor(Address address) {
    var plain = address.namespace() + "." + address.name();
    return plain.length() <= MAX_NAME_LENGTH
        ? plain
        : CloudNames.derive(null, address, MAX_NAME_LENGTH);
  }

  Credentials start(Aws aws) {
    return aws.sts(connection)
        .assumeRole(
            request -> request.roleArn(roleArn).roleSessionName(name).durationSeconds(SECONDS))
        .credentials();
  }
}
