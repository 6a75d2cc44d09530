package dev.chandler.reconciler.memory;

import com.google.common.collect.Comparators;
import dev.chandler.core.LedgerKey;
import dev.chandler.manifests.Kinds;
import java.time.Instant;

/**
 * What lies outside any one cluster: the clock, the cloud and the remote store of Ledgers. Nothing
 * in it does I/O.
 */
public final class World {
  public final Faults faults = new Faults();
  public final ScriptedCloud cloud = new ScriptedCloud(faults);

  final Kinds kinds = ScriptedKinds.of(cloud);
  public final MemoryRemoteStore remoteStore = new MemoryRemoteStore(faults);
  final LedgerKey key = new LedgerKey(LedgerKey.generate());

  private Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private int lastUid;

  public Instant now() {
    return now;
  }

  /** Time passes only here. */
  void advanceTo(Instant time) {
    now = Comparators.max(now, time);
  }

  String newUid() {
    return "uid-" + ++lastUid;
  }
}
