package dev.chandler.sdk;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A policy module: capabilities that are deployed together, and their settings. Declare both in a
 * subclass's constructor:
 *
 * <pre>{@code
 * public final class ShopPolicies extends CapabilityModule {
 *   public ShopPolicies() {
 *     super("shop-policies", "1.0.0");
 *     add(new TeamLabels());
 *     onError(OnError.AUDIT);
 *   }
 * }
 * }</pre>
 *
 * The CLI finds the subclass through {@code META-INF/services/dev.chandler.sdk.CapabilityModule}.
 */
public abstract class CapabilityModule {
  private final String name;
  private final String version;
  private final List<Capability> capabilities = new ArrayList<>();
  private final Map<String, OnError> onErrorIn = new TreeMap<>();
  private final Map<String, String> labels = new TreeMap<>();
  private final Map<String, String> environment = new TreeMap<>();
  private final List<String> apiServerRanges = new ArrayList<>();
  private final List<Runnable> preparations = new ArrayList<>();
  private final List<Consumer<Request>> before = new ArrayList<>();
  private final List<BiConsumer<Request, Decision>> after = new ArrayList<>();
  private OnError onError = OnError.REJECT;
  private Duration timeout = Duration.ofSeconds(10);
  private Duration watchTimeout = Duration.ofSeconds(45);
  private Duration certificateLifetime = Duration.ofDays(365);
  private Exemptions inAdmission;
  private Exemptions inWatches;

  /**
   * Creates a module with default settings and no capabilities.
   *
   * @param name a DNS label. Every deployed object is named after it, so do not change it once the
   *     module is deployed.
   * @param version a semantic version, used for the image, the chart and the Zarf package
   */
  protected CapabilityModule(String name, String version) {
    this.name = requireLabel("A module's name", name);
    if (!version.matches("(0|[1-9]\\d*)(\\.(0|[1-9]\\d*)){2}(-[0-9A-Za-z.-]{0,29}[0-9A-Za-z])?")) {
      throw new IllegalArgumentException(
          "A module's version must look like 1.2.0 or 1.2.0-rc.1, but is: " + version);
    }
    this.version = version;
    this.inAdmission = Exemptions.ALWAYS;
    this.inWatches = Exemptions.ALWAYS;
  }

  /** Returns a module that has these capabilities and default settings. */
  public static CapabilityModule of(String name, Capability... capabilities) {
    CapabilityModule module = new CapabilityModule(name, "0.0.0") {};
    module.add(capabilities);
    return module;
  }

  /** Adds capabilities. They run in the order in which they are added. */
  protected final void add(Capability... more) {
    for (var capability : more) {
      if (capabilities.stream().anyMatch(it -> it.name().equals(capability.name()))) {
        throw new IllegalArgumentException(
            name + " has two capabilities named " + capability.name());
      }
      capabilities.add(capability);
    }
  }

  /**
   * Sets what happens to a request when a mutation fails or the module cannot be reached. The
   * default is {@link OnError#REJECT}.
   */
  protected final void onError(OnError choice) {
    onError = choice;
  }

  /** Overrides {@link #onError(OnError)} for requests in these namespaces. */
  protected final void onError(OnError choice, String namespace, String... others) {
    onErrorIn.put(requireLabel("A namespace", namespace), choice);
    List.of(others).forEach(it -> onError(choice, it));
  }

  /**
   * Sets how long the API server waits for the webhook, in whole seconds from 1 to 30. The default
   * is 10 seconds.
   */
  protected final void webhookTimeout(Duration limit) {
    if (!limit.equals(Duration.ofSeconds(limit.toSeconds()))
        || limit.toSeconds() < 1
        || limit.toSeconds() > 30) {
      throw new IllegalArgumentException(
          "The webhook's timeout must be whole seconds from 1 to 30, but is " + limit);
    }
    timeout = limit;
  }

  /**
   * Sets how long a dead watch connection may go unnoticed before it is replaced. The default is 45
   * seconds.
   */
  protected final void watchTimeout(Duration limit) {
    watchTimeout = requireAtLeast("The watch timeout", limit, Duration.ofSeconds(3));
  }

  /**
   * Sets how long each CA and serving certificate is valid. Both are renewed after a third of that
   * time. The default is one year.
   */
  protected final void certificateLifetime(Duration lifetime) {
    certificateLifetime =
        requireAtLeast("A certificate's lifetime", lifetime, Duration.ofSeconds(10));
  }

  /**
   * Ignores these namespaces, both in admission and in watches. A module always ignores
   * kube-system, kube-node-lease, chandler-system and the namespaces of policy modules.
   */
  protected final void ignoreNamespaces(String... namespaces) {
    ignoreNamespacesInAdmission(namespaces);
    ignoreNamespacesInWatches(namespaces);
  }

  /** Turns off mutation and validation in these namespaces. */
  protected final void ignoreNamespacesInAdmission(String... namespaces) {
    inAdmission = inAdmission.plus(List.of(namespaces));
  }

  /** Turns off watching, reconciling and finalizing in these namespaces. */
  protected final void ignoreNamespacesInWatches(String... namespaces) {
    inWatches = inWatches.plus(List.of(namespaces));
  }

  /**
   * Ignores objects that have this label. Anyone who may write an object can then exempt it from
   * the module by adding the label.
   */
  protected final void ignoreLabel(String key, String value) {
    var label = new Filter.Tagged("labels", key, value);
    inAdmission = inAdmission.plus(label);
    inWatches = inWatches.plus(label);
  }

  /** Puts a label on the module's namespace, Deployment and pods. */
  protected final void label(String key, String value) {
    labels.put(key, value);
  }

  /**
   * Sets an environment variable in the module's pods. The value is written into the manifests, so
   * do not use this for secrets.
   */
  protected final void env(String variable, String value) {
    environment.put(variable, value);
  }

  /**
   * Allows calls to the webhook only from these CIDR ranges. By default, any source may call it.
   */
  protected final void apiServerAt(String... ranges) {
    apiServerRanges.addAll(List.of(ranges));
  }

  /**
   * Registers work that each replica runs at start-up. A replica is not ready, and starts no watch,
   * until the work has returned.
   */
  protected final void startAfter(Runnable preparation) {
    preparations.add(preparation);
  }

  /**
   * Registers a hook that runs before the rules on each webhook call. The hook may throw a {@link
   * Refusal} to deny the request. Any other failure is handled like the failure of a rule.
   */
  protected final void beforeEach(Consumer<Request> hook) {
    before.add(hook);
  }

  /**
   * Registers a hook that is called with each decision, after the decision has been sent to the API
   * server.
   */
  protected final void afterEach(BiConsumer<Request, Decision> hook) {
    after.add(hook);
  }

  /** Returns the module's name, after which every deployed object is named. */
  public final String name() {
    return name;
  }

  /** Returns the module's semantic version. */
  public final String version() {
    return version;
  }

  /** Returns the capabilities in the order in which they were added. */
  public final List<Capability> capabilities() {
    return List.copyOf(capabilities);
  }

  /**
   * Every rule of every capability, in order.
   *
   * @hidden
   */
  public final List<Binding> bindings() {
    var bindings = new ArrayList<Binding>();
    var counts = new HashMap<String, Integer>();
    for (var capability : capabilities) {
      for (var rule : capability.rules()) {
        var title = capability.name() + ": " + rule.name();
        int count = counts.merge(title, 1, Integer::sum);
        bindings.add(
            new Binding(
                count == 1 ? title : title + " #" + count,
                Binding.finalizerPrefix(name) + capability.name(),
                rule));
      }
    }
    return bindings;
  }

  /**
   * Returns the settings that the constructor declared.
   *
   * @hidden
   */
  public final ModuleSettings settings() {
    return new ModuleSettings(
        new ModuleSettings.Webhook(
            onError,
            new TreeMap<>(onErrorIn),
            timeout,
            inAdmission,
            List.copyOf(before),
            List.copyOf(after)),
        new ModuleSettings.Watches(watchTimeout, inWatches),
        new ModuleSettings.Pods(
            new TreeMap<>(labels),
            new TreeMap<>(environment),
            List.copyOf(apiServerRanges),
            certificateLifetime,
            List.copyOf(preparations)));
  }

  static String requireLabel(String what, String name) {
    if (!name.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new IllegalArgumentException(what + " must be a DNS label, but is: " + name);
    }
    return name;
  }

  private static Duration requireAtLeast(String what, Duration given, Duration least) {
    if (given.compareTo(least) < 0) {
      throw new IllegalArgumentException(what + " is at least " + least.toSeconds() + " s");
    }
    return given;
  }
}
