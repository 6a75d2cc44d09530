package dev.chandler.sandbox;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumSet;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * What a sandbox keeps from one start to the next.
 *
 * @param secret from which the cloud's keys are derived
 * @param realWaits whether the provider sleeps as it does against AWS
 */
record Settings(Map<Port, Integer> ports, String secret, boolean realWaits) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /**
   * Below the range that Linux hands to outgoing connections, which could take a port meanwhile.
   */
  private static final int FIRST_PORT = 12_000;

  private static final int LAST_PORT = 32_000;

  enum Port {
    ETCD,
    ETCD_PEER,
    API_SERVER,
    MOTO,
    GATEWAY,
    WEBHOOK
  }

  static Settings fresh() {
    var free =
        new SecureRandom()
            .ints(FIRST_PORT, LAST_PORT)
            .distinct()
            .filter(Settings::isFree)
            .iterator();
    return new Settings(
        Maps.toMap(EnumSet.allOf(Port.class), _ -> free.nextInt()),
        UUID.randomUUID().toString(),
        false);
  }

  static Optional<Settings> read(Path folder) throws IOException {
    var file = file(folder).toFile();
    return file.exists() ? Optional.of(JSON.readValue(file, Settings.class)) : Optional.empty();
  }

  void write(Path folder) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(file(folder).toFile(), this);
  }

  int port(Port port) {
    return requireNonNull(ports.get(port));
  }

  String http(Port port) {
    return "http://127.0.0.1:" + port(port);
  }

  private static Path file(Path folder) {
    return folder.resolve("sandbox.json");
  }

  private static boolean isFree(int port) {
    try (var _ = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException taken) {
      return false;
    }
  }
}
