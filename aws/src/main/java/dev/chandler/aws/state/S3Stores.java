package dev.chandler.aws.state;

import dev.chandler.aws.Aws;
import dev.chandler.aws.CloudAccount;
import dev.chandler.core.Installation;
import dev.chandler.core.Outputs;
import dev.chandler.core.RemoteLedgerStore;
import dev.chandler.core.RemoteLocation;
import dev.chandler.core.RemoteStores;
import java.util.Optional;

/** Opens the S3 buckets in which Accounts keep Ledgers. */
public record S3Stores(Aws aws) implements RemoteStores {
  @Override
  public Optional<RemoteLocation> locationOf(Outputs account) {
    return StateBucket.of(account.as(CloudAccount.class))
        .map(it -> new RemoteLocation(Outputs.of(it)));
  }

  @Override
  public RemoteLedgerStore open(RemoteLocation location, Installation installation) {
    return new S3LedgerStore(StateBucket.at(location), installation, aws);
  }
}
