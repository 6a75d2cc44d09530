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
   * Of admission.
   *
   * @param exceptions the namespaces that have an {@code onError} of their own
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

  /** Of watches, reconciliation and finalizers. */
  public record Watches(Duration timeout, Exemptions exemptions) {}

  /** Of the replicas. */
  public record Pods(
      Map<String, String> labels,
      Map<String, String> environment,
      List<String> apiServerRanges,
      Duration certificateLifetime,
      List<Runnable> preparations) {}

  /** The same, with more namespaces left alone. */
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
