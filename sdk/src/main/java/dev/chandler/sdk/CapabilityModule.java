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
 * Capabilities that are deployed together, and their settings, declared in a subclass's
 * constructor:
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
   * Names the module.
   *
   * @param name a DNS label. It names all that is deployed, so keep it.
   * @param version a semantic version, for the image, the chart and the Zarf package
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

  /** A module of some capabilities, with every setting at its default. */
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

  /** The default is {@link OnError#REJECT}. */
  protected final void onError(OnError choice) {
    onError = choice;
  }

  /** Another choice for some namespaces. */
  protected final void onError(OnError choice, String namespace, String... others) {
    onErrorIn.put(requireLabel("A namespace", namespace), choice);
    List.of(others).forEach(it -> onError(choice, it));
  }

  /** How long the API server waits: whole seconds from 1 to 30. The default is 10. */
  protected final void webhookTimeout(Duration limit) {
    if (!limit.equals(Duration.ofSeconds(limit.toSeconds()))
        || limit.toSeconds() < 1
        || limit.toSeconds() > 30) {
      throw new IllegalArgumentException(
          "The webhook's timeout must be whole seconds from 1 to 30, but is " + limit);
    }
    timeout = limit;
  }

  /** How long a watch may have been dead before it is replaced. The default is 45 s. */
  protected final void watchTimeout(Duration limit) {
    watchTimeout = requireAtLeast("The watch timeout", limit, Duration.ofSeconds(3));
  }

  /**
   * How long each CA and certificate lasts; a third of that passes between renewals. A year by
   * default.
   */
  protected final void certificateLifetime(Duration lifetime) {
    certificateLifetime =
        requireAtLeast("A certificate's lifetime", lifetime, Duration.ofSeconds(10));
  }

  /**
   * Leaves namespaces alone, besides kube-system, kube-node-lease, chandler-system and those of
   * policy modules.
   */
  protected final void ignoreNamespaces(String... namespaces) {
    ignoreNamespacesInAdmission(namespaces);
    ignoreNamespacesInWatches(namespaces);
  }

  /** Neither mutates nor validates in these namespaces. */
  protected final void ignoreNamespacesInAdmission(String... namespaces) {
    inAdmission = inAdmission.plus(List.of(namespaces));
  }

  /** Neither watches, reconciles nor finalizes in these namespaces. */
  protected final void ignoreNamespacesInWatches(String... namespaces) {
    inWatches = inWatches.plus(List.of(namespaces));
  }

  /** Leaves objects with this label alone. Whoever may write an object can then opt out. */
  protected final void ignoreLabel(String key, String value) {
    var label = new Filter.Tagged("labels", key, value);
    inAdmission = inAdmission.plus(label);
    inWatches = inWatches.plus(label);
  }

  /** Puts a label on the module's namespace, Deployment and pods. */
  protected final void label(String key, String value) {
    labels.put(key, value);
  }

  /** Sets a variable in the module's pods. It is written in the manifests, so it is no secret. */
  protected final void env(String variable, String value) {
    environment.put(variable, value);
  }

  /** Admits calls of the webhook only from these CIDR ranges. By default any source may call. */
  protected final void apiServerAt(String... ranges) {
    apiServerRanges.addAll(List.of(ranges));
  }

  /** Defers the start: a replica is not ready, and watches nothing, until this has returned. */
  protected final void startAfter(Runnable preparation) {
    preparations.add(preparation);
  }

  /**
   * Runs before the bindings, for each call. It fails as a binding does, and may throw a {@link
   * Refusal}.
   */
  protected final void beforeEach(Consumer<Request> hook) {
    before.add(hook);
  }

  /** Hears of each decision once it has been sent. */
  protected final void afterEach(BiConsumer<Request, Decision> hook) {
    after.add(hook);
  }

  /** What names all that is deployed. */
  public final String name() {
    return name;
  }

  /** Its semantic version. */
  public final String version() {
    return version;
  }

  /** In the order in which they were added. */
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
   * All that the constructor has set.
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
