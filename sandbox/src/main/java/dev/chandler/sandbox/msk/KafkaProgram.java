package dev.chandler.sandbox.msk;

import static java.util.Objects.requireNonNull;

import dev.chandler.sandbox.server.Command;
import dev.chandler.sandbox.server.Program;
import dev.chandler.sandbox.server.PublicAddress;
import dev.chandler.sandbox.server.ServerLocation;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;

/**
 * The single Kafka process behind all of a cluster's brokers. It advertises itself to clients as
 * the first broker. Its code is in the {@code broker} Maven module.
 */
record KafkaProgram(
    List<String> hosts, List<Listener> listeners, Map<String, String> serverProperties, URI doorman)
    implements Program {
  private static final List<String> INNER_LISTENERS = List.of("CONTROLLER", "REPLICATION");
  private static final String PLAIN = "org.apache.kafka.common.security.plain.PlainLoginModule";
  private static final String SCRAM = "org.apache.kafka.common.security.scram.ScramLoginModule";
  private static final String OAUTH =
      "org.apache.kafka.common.security.oauthbearer.OAuthBearerLoginModule";

  /**
   * MSK's defaults, where they differ from Kafka's. A cluster's configuration may override them.
   */
  private static final Map<String, String> DEFAULTS =
      Map.of("allow.everyone.if.no.acl.found", "true", "auto.create.topics.enable", "false");

  /** The settings that let one small process act as a cluster. They override any configuration. */
  private static final String FIXED =
      """
      process.roles=broker,controller
      node.id=1
      controller.listener.names=CONTROLLER
      inter.broker.listener.name=REPLICATION
      sasl.enabled.mechanisms=PLAIN
      sasl.mechanism.controller.protocol=PLAIN
      sasl.mechanism.inter.broker.protocol=PLAIN
      authorizer.class.name=dev.chandler.broker.IamAuthorizer
      principal.builder.class=dev.chandler.broker.Principals
      super.users=Broker:self
      ssl.keystore.type=PEM
      default.replication.factor=1
      min.insync.replicas=1
      offsets.topic.replication.factor=1
      offsets.topic.num.partitions=1
      transaction.state.log.replication.factor=1
      transaction.state.log.min.isr=1
      transaction.state.log.num.partitions=1
      share.coordinator.state.topic.replication.factor=1
      share.coordinator.state.topic.min.isr=1
      share.coordinator.state.topic.num.partitions=1
      group.initial.rebalance.delay.ms=0
      num.network.threads=1
      num.io.threads=2
      background.threads=2
      log.cleaner.dedupe.buffer.size=2097152
      broker.heartbeat.interval.ms=500
      """;

  List<PublicAddress> doors() {
    return hosts.stream()
        .flatMap(host -> listeners.stream().map(it -> new PublicAddress(host, it.port, it.name())))
        .toList();
  }

  @Override
  public Command prepare(ServerLocation site) throws IOException {
    var properties = new Properties();
    properties.putAll(DEFAULTS);
    properties.putAll(serverProperties);
    properties.load(new StringReader(FIXED));
    properties.putAll(addresses(site));
    properties.putAll(logins());
    var tls = site.certify(hosts);
    properties.setProperty("ssl.keystore.key", Files.readString(tls.key()));
    properties.setProperty("ssl.keystore.certificate.chain", Files.readString(tls.certificate()));
    properties.setProperty("log.dirs", "data");
    var text = new StringWriter();
    properties.store(text, null);
    var checkout = requireNonNull(System.getProperty("chandler.checkout"), "chandler.checkout");
    return new Command(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx256m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
            "-Dorg.slf4j.simpleLogger.log.kafka.authorizer.logger=info",
            "-cp",
            Path.of(checkout, ".build", "broker", "*").toString(),
            "dev.chandler.broker.Broker",
            site.write("server.properties", text.toString()).toString()));
  }

  private Map<String, String> addresses(ServerLocation site) {
    var bound = new ArrayList<String>();
    var advertised = new ArrayList<String>();
    var protocols = new ArrayList<String>();
    for (var name : INNER_LISTENERS) {
      bound.add(name + "://" + site.host() + ":" + site.port(name));
      advertised.add(bound.getLast());
      protocols.add(name + ":SASL_PLAINTEXT");
    }
    for (var listener : listeners) {
      bound.add(listener + "://" + site.host() + ":" + site.port(listener.name()));
      advertised.add(listener + "://" + hosts.getFirst() + ":" + listener.port);
      protocols.add(listener + ":" + listener.protocol);
    }
    return Map.of(
        "listeners", String.join(",", bound),
        "advertised.listeners", String.join(",", advertised),
        "listener.security.protocol.map", String.join(",", protocols),
        "controller.quorum.voters", "1@" + site.host() + ":" + site.port("CONTROLLER"));
  }

  private Map<String, String> logins() {
    var self =
        "%s required username=self password=\"%2$s\" user_self=\"%2$s\";"
            .formatted(PLAIN, UUID.randomUUID());
    return Map.of(
        "listener.name.controller.plain.sasl.jaas.config",
        self,
        "listener.name.replication.plain.sasl.jaas.config",
        self,
        "listener.name.scram.sasl.enabled.mechanisms",
        "SCRAM-SHA-512",
        "listener.name.scram.scram-sha-512.sasl.jaas.config",
        SCRAM + " required doorman=\"" + doorman + "\";",
        "listener.name.scram.scram-sha-512.sasl.server.callback.handler.class",
        "dev.chandler.broker.ScramLogins",
        "listener.name.iam.sasl.enabled.mechanisms",
        "OAUTHBEARER",
        // Kafka insists on creating a token for the listener itself. Nothing accepts that token.
        "listener.name.iam.oauthbearer.sasl.jaas.config",
        OAUTH + " required unsecuredLoginStringClaim_sub=self doorman=\"" + doorman + "\";",
        "listener.name.iam.oauthbearer.sasl.server.callback.handler.class",
        "dev.chandler.broker.IamLogins",
        "doorman",
        doorman.toString());
  }
}
