package dev.chandler.sandbox.msk;

import com.google.common.primitives.Ints;
import dev.chandler.sandbox.msk.Cluster.Broker;
import dev.chandler.sandbox.server.Servers;

/** The changes that MSK makes to a cluster on its own. */
final class UnrequestedChanges {
  private UnrequestedChanges() {}

  /** Grows the volumes, as storage autoscaling does. Returns the new size. */
  static String grow(Cluster cluster, String gib) {
    var size = Ints.tryParse(gib);
    if (size == null || size <= cluster.volume().path("VolumeSize").asInt()) {
      throw Errors.badRequest("The size must be a number of GiB above the present one");
    }
    cluster.volume().put("VolumeSize", size);
    cluster.renewVersion();
    return gib;
  }

  /** Replaces the broker at this host, and returns the host of the new broker. */
  static String replaceBroker(Cluster cluster, String host) {
    int index = cluster.hosts().indexOf(host);
    Errors.require(index >= 0, cluster.name() + " has no broker at " + host);
    var old = cluster.brokers().get(index);
    var next = new Broker(old.id(), old.subnet(), Servers.newHost());
    cluster.brokers().set(index, next);
    return next.host();
  }
}
