package dev.chandler.sdk;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * What a {@link CapabilityModule} has declared, for runtimes to read.
 *
 * @hidden
 */
public record ModuleSettings(Webhook webhook, Watches watches, Pods pods) {
  /**
   * The settings for admission.
   *
   * @param exceptions the namespaces that override {@code onError}
   */
  public record Webhook(
      OnError onError,
      Map<String, OnError> exceptions,
      Duration timeout,
      Exemptions exemptions,
      List<Consumer<Request>> before,
      List<BiConsumer<Request, Decision>> after) {
    public OnError onErrorIn(String namespace) {
      return exceptions.getOrDefault(namespace, onError);
    }
  }

  /** The settings for watches, reconciles and finalizers. */
  public record Watches(Duration timeout, Exemptions exemptions) {}

  /** The settings for the module's pods. */
  public record Pods(
      Map<String, String> labels,
      Map<String, String> environment,
      List<String> apiServerRanges,
      Duration certificateLifetime,
      List<Runnable> preparations) {}

  /** Returns a copy that also ignores these namespaces. */
  public ModuleSettings ignoring(Collection<String> namespaces) {
    return new ModuleSettings(
        new Webhook(
            webhook.onError(),
            webhook.exceptions(),
            webhook.timeout(),
            webhook.exemptions().plus(namespaces),
            webhook.before(),
            webhook.after()),
        new Watches(watches.timeout(), watches.exemptions().plus(namespaces)),
        pods);
  }
}
