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
 * Keeps a webhook's TLS certificate valid. Every replica runs a CertificateManager, with no leader
 * election: the CAs are in one Secret that is updated by compare-and-set, and each replica keeps
 * its own serving key only in memory.
 */
public final class CertificateManager implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CertificateManager.class);
  private static final Duration MAX_INTERVAL = Duration.ofSeconds(10);

  /**
   * Which host to issue certificates for, and which webhook configurations must trust them.
   *
   * @param host the name by which the API server calls the webhook
   * @param configuration the name of the webhook configuration, which is the same for each of the
   *     kinds
   * @param lifetime the lifetime of each CA, and of the certificates that it signs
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

  /** Returns an SSL context that always presents the latest certificate. */
  public SSLContext sslContext() {
    return keys.context();
  }

  /** Returns when the serving certificate expires. */
  public Instant expiry() {
    return expiry;
  }

  /**
   * Reports a fault if the certificate has less than a third of its lifetime left, which means that
   * renewal has been failing for half of the time allowed for it.
   */
  public Optional<String> fault() {
    return clock.instant().plus(settings.lifetime().dividedBy(3)).isAfter(expiry)
        ? Optional.of("the certificate has not been renewed, and expires at " + expiry)
        : Optional.empty();
  }

  /** Schedules an immediate check. Call this when a webhook configuration has changed. */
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
    // The certificate is issued first, so that it can be served as soon as the
    // new bundle is published.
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
