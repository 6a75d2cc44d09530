package dev.chandler.runtime.tls;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A webhook's certificate authorities: the current CA, the next CA and the retired CAs. The next CA
 * is trusted before it signs anything, and a retired CA is trusted until it expires, so the
 * replicas need not switch at the same moment.
 *
 * @param announced when the API server was told to trust {@code next}
 * @param retired the certificates of retired CAs as PEM, without their keys
 */
record CaRotation(
    KeyAndCertificate current,
    Optional<KeyAndCertificate> next,
    Optional<Instant> announced,
    List<String> retired) {
  private static final Duration MAX_SETTLING = Duration.ofMinutes(10);
  private static final String BOUNDARY = "(?=-----BEGIN)";

  static CaRotation begin(Instant now, Duration lifetime) {
    return new CaRotation(fresh(now, lifetime), Optional.empty(), Optional.empty(), List.of());
  }

  /** Parses the Secret's content. Returns empty if the content is missing or damaged. */
  static Optional<CaRotation> read(Map<String, String> stored) {
    try {
      var succession =
          new CaRotation(
              pair(stored, "ca"),
              stored.containsKey("next.crt") ? Optional.of(pair(stored, "next")) : Optional.empty(),
              Optional.ofNullable(stored.get("next.announced")).map(Instant::parse),
              Stream.of(stored.getOrDefault("retired.crt", "").split(BOUNDARY, -1))
                  .filter(it -> !it.isBlank())
                  .toList());
      succession.retired().forEach(CaRotation::expiry);
      return Optional.of(succession);
    } catch (IOException | RuntimeException damaged) {
      return Optional.empty();
    }
  }

  Map<String, String> stored() {
    var stored = new HashMap<>(Map.of("ca.crt", current.certificate(), "ca.key", current.key()));
    next.ifPresent(it -> stored.putAll(Map.of("next.crt", it.certificate(), "next.key", it.key())));
    announced.ifPresent(it -> stored.put("next.announced", it.toString()));
    if (!retired.isEmpty()) {
      stored.put("retired.crt", String.join("", retired));
    }
    return stored;
  }

  /** Returns every CA certificate that the API server must trust, as PEM. */
  String bundle() {
    return Stream.concat(
            retired.stream(),
            Stream.concat(Stream.of(current), next.stream()).map(KeyAndCertificate::certificate))
        .collect(joining());
  }

  /**
   * Returns the state after the rotation step that is due, or this state if none is due. Rotation
   * begins when the current CA has two thirds of its lifetime left.
   */
  CaRotation advanced(Instant now, Duration lifetime) {
    if (next.orElse(current).expiry().isBefore(now)) {
      return begin(now, lifetime);
    }
    if (next.isEmpty()) {
      return now.plus(lifetime.multipliedBy(2).dividedBy(3)).isBefore(current.expiry())
          ? this
          : new CaRotation(current, Optional.of(fresh(now, lifetime)), Optional.empty(), retired);
    }
    var settling =
        Stream.of(lifetime.dividedBy(10), MAX_SETTLING).min(Duration::compareTo).orElseThrow();
    if (announced.filter(it -> !it.plus(settling).isAfter(now)).isEmpty()
        && current.expiry().isAfter(now)) {
      return this;
    }
    var trusted =
        Stream.concat(retired.stream(), Stream.of(current.certificate()))
            .filter(it -> expiry(it).isAfter(now));
    return new CaRotation(next.get(), Optional.empty(), Optional.empty(), trusted.toList());
  }

  /** Records that every webhook now carries {@link #bundle}. */
  CaRotation published(Instant now) {
    return next.isPresent() && announced.isEmpty()
        ? new CaRotation(current, next, Optional.of(now), retired)
        : this;
  }

  private static KeyAndCertificate fresh(Instant now, Duration lifetime) {
    return CertificateAuthority.createElliptic(
            "chandler-webhook-" + now.toEpochMilli(), now, lifetime)
        .root();
  }

  private static KeyAndCertificate pair(Map<String, String> stored, String name)
      throws IOException {
    var pair =
        new KeyAndCertificate(
            requireNonNull(stored.get(name + ".crt")), requireNonNull(stored.get(name + ".key")));
    var _ = pair.expiry();
    var _ = pair.privateKey();
    return pair;
  }

  private static Instant expiry(String certificate) {
    return new KeyAndCertificate(certificate, "").expiry();
  }
}
