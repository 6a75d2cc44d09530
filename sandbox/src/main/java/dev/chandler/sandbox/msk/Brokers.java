package dev.chandler.sandbox.msk;

import com.google.common.util.concurrent.Striped;
import dev.chandler.sandbox.api.Scope;
import dev.chandler.sandbox.msk.Cluster.State;
import dev.chandler.sandbox.server.Servers;
import dev.chandler.sandbox.wire.Caller;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;

/** Keeps each cluster's addresses and its Kafka process in step with its record. */
final class Brokers implements AutoCloseable {
  private final Clusters clusters;
  private final Servers servers;
  private final BrokerAuthEndpoint doorman;
  private final Map<String, KafkaProgram> served = new ConcurrentHashMap<>();
  private final Striped<Lock> locks = Striped.lazyWeakLock(1024);

  Brokers(Clusters clusters, Servers servers, BrokerAuthEndpoint doorman) {
    this.clusters = clusters;
    this.servers = servers;
    this.doorman = doorman;
  }

  /**
   * Brings a cluster's Kafka process in line with its record. The process is restarted if its
   * addresses, listeners or properties have changed. That can take seconds, so the caller should
   * hold no lock that other clusters need.
   */
  void follow(Scope scope, String arn) throws IOException {
    var id = Caller.nameOf(arn);
    var lock = locks.get(id);
    lock.lock();
    try {
      var cluster = clusters.peek(scope, arn).filter(it -> it.state() != State.DELETING);
      if (cluster.isPresent()) {
        serve(cluster.get());
      } else {
        servers.remove(id);
        Optional.ofNullable(served.remove(id)).map(KafkaProgram::doorman).ifPresent(doorman::shut);
      }
    } finally {
      lock.unlock();
    }
  }

  private void serve(Cluster cluster) throws IOException {
    var last = served.get(cluster.uuid());
    var asks = last == null ? doorman.open(cluster.scope(), cluster.arn()) : last.doorman();
    var next =
        new KafkaProgram(cluster.hosts(), Listener.of(cluster), cluster.serverProperties(), asks);
    if (!next.equals(last)) {
      servers.serve(cluster.uuid(), next.doors(), next).stop();
      served.put(cluster.uuid(), next);
    }
  }

  @Override
  public void close() {
    servers.close();
    doorman.close();
  }
}
