package dev.chandler.sandbox.msk;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.StringReader;
import java.util.Base64;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/** The part of Kafka's configuration that MSK leaves to its customers. */
final class ServerProperties {
  private static final Set<String> ALLOWED =
      Set.of(
          "allow.everyone.if.no.acl.found",
          "auto.create.topics.enable",
          "auto.leader.rebalance.enable",
          "compression.type",
          "connections.max.idle.ms",
          "custom.advertised.listeners",
          "default.replication.factor",
          "delete.topic.enable",
          "group.initial.rebalance.delay.ms",
          "group.max.session.timeout.ms",
          "group.min.session.timeout.ms",
          "leader.imbalance.per.broker.percentage",
          "log.cleaner.delete.retention.ms",
          "log.cleaner.min.cleanable.ratio",
          "log.cleanup.policy",
          "log.flush.interval.messages",
          "log.flush.interval.ms",
          "log.message.timestamp.difference.max.ms",
          "log.message.timestamp.type",
          "log.retention.bytes",
          "log.retention.hours",
          "log.retention.minutes",
          "log.retention.ms",
          "log.roll.ms",
          "log.segment.bytes",
          "max.incremental.fetch.session.cache.slots",
          "message.max.bytes",
          "min.insync.replicas",
          "num.io.threads",
          "num.network.threads",
          "num.partitions",
          "num.recovery.threads.per.data.dir",
          "num.replica.fetchers",
          "offsets.retention.minutes",
          "offsets.topic.replication.factor",
          "replica.fetch.max.bytes",
          "replica.fetch.response.max.bytes",
          "replica.lag.time.max.ms",
          "replica.selector.class",
          "replica.socket.receive.buffer.bytes",
          "socket.receive.buffer.bytes",
          "socket.request.max.bytes",
          "socket.send.buffer.bytes",
          "transaction.max.timeout.ms",
          "transaction.state.log.min.isr",
          "transaction.state.log.replication.factor",
          "transactional.id.expiration.ms",
          "unclean.leader.election.enable",
          "zookeeper.connection.timeout.ms",
          "zookeeper.session.timeout.ms");

  private ServerProperties() {}

  /** Decodes properties from the API's Base64. Like MSK, it checks the keys but not the values. */
  static Map<String, String> decode(String base64) {
    var properties = new Properties();
    try {
      properties.load(new StringReader(new String(Base64.getDecoder().decode(base64), UTF_8)));
    } catch (IOException | IllegalArgumentException e) {
      throw Errors.badRequest("The server properties cannot be read.");
    }
    for (var key : properties.stringPropertyNames()) {
      Errors.require(
          ALLOWED.contains(key),
          "Key '" + key + "' is not supported by at least one Apache Kafka version.");
    }
    return Maps.fromProperties(properties);
  }
}
