package dev.chandler.runtime.tls;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a webhook's TLS valid. Every replica runs one, with no leader: the authorities are in one
 * Secret that is changed by compare-and-set, and each replica's own key never leaves its memory.
 */
public final class CertificateManager implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateManager.class);
  private static final Duration MAX_INTERVAL = Duration.ofSeconds(10);

  /**
   * What to certify, and to whom.
   *
   * @param host the name by which the API server calls
   * @param configuration the name of the webhook configurations, of each of these kinds
   * @param lifetime of each authority, and of what it signs
   */
  public record Settings(
      String host,
      String configuration,
      List<Class<? extends HasMetadata>> kinds,
      Duration lifetime) {}

  private final CaBundleWriter trust;
  private final Settings settings;
  private final InstantSource clock;
  private final ServingKeys keys = new ServingKeys();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private @Nullable KeyAndCertificate signer;
  private volatile Instant expiry = Instant.EPOCH;

  /** Returns once there is a certificate, and every webhook that exists trusts it. */
  public CertificateManager(CaBundleWriter trust, Settings settings, InstantSource clock) {
    this.trust = trust;
    this.settings = settings;
    this.clock = clock;
    renew();
    long interval = Math.min(settings.lifetime().dividedBy(30).toMillis(), MAX_INTERVAL.toMillis());
    var _ =
        timer.scheduleWithFixedDelay(this::renewOrLog, interval, interval, TimeUnit.MILLISECONDS);
  }

  /** Presents whichever certificate is the latest. */
  public SSLContext sslContext() {
    return keys.context();
  }

  /** Of the certificate that is served. */
  public Instant expiry() {
    return expiry;
  }

  /** Says so if renewal has been failing for half of the time that it has. */
  public Optional<String> fault() {
    return clock.instant().plus(settings.lifetime().dividedBy(3)).isAfter(expiry)
        ? Optional.of("the certificate has not been renewed, and expires at " + expiry)
        : Optional.empty();
  }

  /** Looks soon, since a webhook configuration has changed. */
  public void recheck() {
    timer.execute(this::renewOrLog);
  }

  private void renewOrLog() {
    try {
      renew();
    } catch (RuntimeException e) {
      LOG.warn("Could not check the webhook's certificate, and will retry: {}", e.toString());
    }
  }

  private synchronized void renew() {
    var authorities = update(it -> it.advanced(clock.instant(), settings.lifetime()));
    // Made first, so that no time passes between a new bundle and the certificate that needs it.
    var issued =
        authorities.current().equals(signer)
            ? null
            : new CertificateAuthority(authorities.current()).issueServer(settings.host());
    settings
        .kinds()
        .forEach(kind -> trust.publish(kind, settings.configuration(), authorities.bundle()));
    if (issued != null) {
      keys.replace(issued);
      signer = authorities.current();
      expiry = issued.expiry();
      LOG.info("Serving a certificate that lasts until {}", expiry);
    }
    if (!authorities.published(clock.instant()).equals(authorities)) {
      var _ = update(it -> it.equals(authorities) ? it.published(clock.instant()) : it);
    }
  }

  private CaRotation update(UnaryOperator<CaRotation> change) {
    var stored =
        trust
            .authorities()
            .update(
                content ->
                    change
                        .apply(
                            CaRotation.read(content)
                                .orElseGet(
                                    () -> CaRotation.begin(clock.instant(), settings.lifetime())))
                        .stored());
    return CaRotation.read(stored).orElseThrow();
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
