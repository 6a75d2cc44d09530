package dev.chandler.sandbox.msk;

import java.util.List;
import java.util.stream.Stream;

/** A cluster's client listeners, with the ports that MSK uses. */
enum Listener {
  PLAINTEXT(9092, "PLAINTEXT", "BootstrapBrokerString"),
  TLS(9094, "SSL", "BootstrapBrokerStringTls"),
  SCRAM(9096, "SASL_SSL", "BootstrapBrokerStringSaslScram"),
  IAM(9098, "SASL_SSL", "BootstrapBrokerStringSaslIam");

  final int port;
  final String protocol;
  final String bootstrapMember;

  Listener(int port, String protocol, String bootstrapMember) {
    this.port = port;
    this.protocol = protocol;
    this.bootstrapMember = bootstrapMember;
  }

  static List<Listener> of(Cluster cluster) {
    var security = Security.of(cluster);
    return Stream.of(values()).filter(it -> it.isOpen(security)).toList();
  }

  private boolean isOpen(Security security) {
    return switch (this) {
      case PLAINTEXT -> security.plaintext();
      case TLS -> security.tls() && security.unauthenticated();
      case SCRAM -> security.scram();
      case IAM -> security.iam();
    };
  }
}
