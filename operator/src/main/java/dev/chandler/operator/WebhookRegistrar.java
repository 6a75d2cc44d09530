package dev.chandler.operator;

import dev.chandler.api.Api;
import io.fabric8.kubernetes.api.model.admissionregistration.v1.MutatingWebhookConfiguration;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the webhook registered. Without the webhook configuration, no pod that asks to be wired can
 * start.
 */
final class WebhookRegistrar implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebhookRegistrar.class);
  private static final Duration LOOK = Duration.ofSeconds(10);

  private final KubernetesClient client;
  private final Runnable register;
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
  private boolean wasAbsent;

  /** Registers the webhook before returning. */
  WebhookRegistrar(KubernetesClient client, Runnable register) {
    this.client = client;
    this.register = register;
    register.run();
    var _ =
        timer.scheduleWithFixedDelay(
            this::look, LOOK.toSeconds(), LOOK.toSeconds(), TimeUnit.SECONDS);
  }

  /**
   * Registers the webhook again if two checks in a row find it missing. One check is not enough,
   * because {@code uninstall} removes the configuration just before it stops this process.
   */
  private void look() {
    try {
      var isAbsent =
          client.resources(MutatingWebhookConfiguration.class).withName(Api.OPERATOR).get() == null;
      if (isAbsent && wasAbsent) {
        register.run();
        LOG.warn("The webhook had been removed, and is registered again");
      }
      wasAbsent = isAbsent;
    } catch (RuntimeException e) {
      LOG.warn(
          "Could not check that the webhook is registered, and will retry: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
