package dev.chandler.broker;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.metadata.storage.Formatter;
import org.slf4j.LoggerFactory;

/** Formats Kafka's storage if it is new, and runs a broker and its controller together. */
public final class Broker {
  private Broker() {}

  /** The argument is Kafka's properties file. */
  public static void main(String[] args) throws Exception {
    var properties = new Properties();
    try (var reader = Files.newBufferedReader(Path.of(args[0]))) {
      properties.load(reader);
    }
    var config = new KafkaConfig(properties, false);
    var data = config.metadataLogDir();
    if (!Files.exists(Path.of(data, "meta.properties"))) {
      new Formatter()
          .setClusterId(Uuid.randomUuid().toString())
          .setNodeId(config.nodeId())
          .setControllerListenerName(config.controllerListenerNames().getFirst())
          .addDirectory(data)
          .setMetadataLogDirectory(data)
          .run();
    }
    var server = new KafkaRaftServer(config, Time.SYSTEM);
    try {
      server.startup();
    } catch (RuntimeException e) {
      // Exit explicitly, or Kafka's threads would keep alive a process that never listens.
      LoggerFactory.getLogger(Broker.class).error("Kafka could not start", e);
      System.exit(1);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(server::shutdown));
    server.awaitShutdown();
  }
}
