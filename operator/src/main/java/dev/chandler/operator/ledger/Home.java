package dev.chandler.operator.ledger;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.kinds.aws.CloudAccount;
import dev.chandler.kinds.aws.Connection;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The S3 bucket that holds an Account's Ledgers, and how to reach it. Its JSON is stored. */
public record Home(Connection connection, String bucket, @Nullable String kmsKeyArn) {
  public static Optional<Home> of(CloudAccount account) {
    return Optional.ofNullable(account.state())
        .map(
            state ->
                new Home(
                    account.connection().in(requireNonNullElse(state.region(), account.region())),
                    state.bucket(),
                    state.kmsKeyArn()));
  }
}
