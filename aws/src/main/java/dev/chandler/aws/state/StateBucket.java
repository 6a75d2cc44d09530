package dev.chandler.aws.state;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.aws.CloudAccount;
import dev.chandler.aws.Connection;
import dev.chandler.core.RemoteLocation;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The S3 bucket that holds an Account's Ledgers, and how to reach it. This record is stored as
 * JSON.
 */
public record StateBucket(Connection connection, String bucket, @Nullable String kmsKeyArn) {
  public static Optional<StateBucket> of(CloudAccount account) {
    return Optional.ofNullable(account.state())
        .map(
            state ->
                new StateBucket(
                    account.connection().in(requireNonNullElse(state.region(), account.region())),
                    state.bucket(),
                    state.kmsKeyArn()));
  }

  public static StateBucket at(RemoteLocation location) {
    return location.settings().as(StateBucket.class);
  }
}
