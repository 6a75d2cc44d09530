package dev.chandler.operator.roles;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How the older tools' requests are served.
 *
 * @param baseArn null for that of the default Account's AWS account
 * @param middleRole the name or ARN of the role that assumes the others; null for the Account's
 * @param namespace the only one that is served; null for all
 * @param grace how long a Secret that pods asked for outlives the last of them
 */
public record RoleSettings(
    DropIns dropIns,
    @Nullable String baseArn,
    @Nullable String middleRole,
    @Nullable String namespace,
    Duration grace) {
  public boolean serves(String name) {
    return namespace == null || namespace.equals(name);
  }
}
