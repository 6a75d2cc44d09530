package dev.chandler.reconciler.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.chandler.api.HistoryEntry;
import dev.chandler.api.HistoryEntry.Result;
import dev.chandler.api.Status;
import dev.chandler.reconciler.memory.MemoryCluster;
import dev.chandler.reconciler.memory.ScriptedCloud;

/** Checks that histories keep up with what happens. */
record HistoryRules(MemoryCluster cluster) {
  void beforeCloudWrite(ScriptedCloud.Write write) {
    var by = write.by();
    assertThat(cluster.history(by.kind() + "/" + by.namespace() + "/" + by.name()))
        .as("a %s is on record before it is made", write.verb())
        .anyMatch(it -> it.ended() == null && !it.actions().isEmpty());
  }

  void checkAtRest() {
    for (var history : cluster.historyStore.all()) {
      var key = history.key().object();
      var object = key.kind() + "/" + key.namespace() + "/" + key.name();
      if (cluster.find(object).filter(it -> it.currently(Status.READY)).isPresent()) {
        assertThat(cluster.history(object))
            .as("the history of %s, which is Ready", key)
            .extracting(HistoryEntry::result)
            .isNotEmpty()
            .doesNotContain(Result.Pending);
      }
    }
  }
}
