package dev.chandler.sandbox.msk;

import java.util.List;

/** The Kafka versions that MSK offers. The sandbox runs the same Kafka for all of them. */
final class KafkaVersions {
  /** Every version, oldest first. */
  private static final List<String> ALL =
      List.of(
          "2.8.1",
          "2.8.2.tiered",
          "3.1.1",
          "3.2.0",
          "3.3.1",
          "3.3.2",
          "3.4.0",
          "3.5.1",
          "3.6.0",
          "3.7.x",
          "3.7.x.kraft",
          "3.8.x",
          "3.8.x.kraft",
          "3.9.x",
          "3.9.x.kraft",
          "4.0.x.kraft",
          "4.1.x.kraft",
          "4.2.x.kraft");

  private KafkaVersions() {}

  static void check(String version) {
    Errors.require(
        ALL.contains(version), "Unsupported KafkaVersion [" + version + "]. Valid values: " + ALL);
  }

  /** Refuses a downgrade, and any move between ZooKeeper and KRaft. */
  static void checkUpgrade(String from, String to) {
    check(to);
    var targets =
        ALL.stream()
            .skip(ALL.indexOf(from) + 1L)
            .filter(it -> isKraft(it) == isKraft(from))
            .toList();
    Errors.require(
        targets.contains(to),
        "A cluster cannot be updated from version %s to %s. Valid targets: %s"
            .formatted(from, to, targets));
  }

  static boolean isKraft(String version) {
    return version.endsWith(".kraft");
  }
}
