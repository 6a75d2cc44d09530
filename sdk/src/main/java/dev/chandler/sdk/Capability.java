package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectReferenceBuilder;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import io.fabric8.kubernetes.api.model.rbac.PolicyRuleBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A named set of rules, declared in a subclass's constructor:
 *
 * <pre>{@code
 * when(Pod.class).isCreatedOrUpdated().inNamespace("shop").withLabel("tier")
 *     .mutate(pod -> pod.setLabel("owner", "shop"))
 *     .validate(pod -> pod.hasLabel("team") ? approve() : deny("add a team label"));
 * }</pre>
 *
 * The webhook configuration is derived from the rules, so the API server sends only the requests
 * that a rule matches. The constructor also runs where there is no cluster, such as during a build,
 * so it should only declare rules and do no other work. Callbacks run on many threads at once.
 */
public abstract class Capability {
  private final String name;
  private final String description;
  private final List<Rule<?>> rules = new ArrayList<>();
  private final List<Filter> bounds = new ArrayList<>();
  private final List<Schedule> schedules = new ArrayList<>();
  private final List<PolicyRule> permissions = new ArrayList<>();
  private final List<Runnable> whenReady = new ArrayList<>();
  private final Store store = new Store();
  private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
  private volatile @Nullable Connection connection;

  private record Connection(KubernetesClient client, InstantSource clock) {}

  /**
   * Creates a capability with no description.
   *
   * @param name a DNS label. The capability's store and finalizer are named after it, so do not
   *     change it once the module is deployed.
   */
  protected Capability(String name) {
    this(name, "");
  }

  /** Like {@link #Capability(String)}, with a sentence that says what the capability is for. */
  protected Capability(String name, String description) {
    this.name = CapabilityModule.requireLabel("A capability's name", name);
    this.description = description;
  }

  /** Starts a rule. Rules run in the order in which they are finished. */
  protected final <T extends HasMetadata> When<T> when(Class<T> kind) {
    return when(kind, ResourceType.of(kind));
  }

  /** Starts a rule for a custom resource that has no Java class. */
  protected final When<GenericKubernetesResource> when(ResourceType type) {
    return when(GenericKubernetesResource.class, type);
  }

  /** Starts a rule for a class whose annotations give no resource type, or the wrong one. */
  protected final <T extends HasMetadata> When<T> when(Class<T> model, ResourceType type) {
    return new When<>(model, type, this::add);
  }

  /**
   * Starts declaring a schedule. The schedule's progress is stored in the cluster under {@code
   * scheduleName}.
   */
  protected final Schedule.Timing every(String scheduleName, Duration interval) {
    if (schedules.stream().anyMatch(it -> it.name().equals(scheduleName))) {
      throw new IllegalArgumentException(name + " has two schedules named " + scheduleName);
    }
    return new Schedule.Timing(scheduleName, interval, schedules::add);
  }

  /**
   * Limits all of this capability's rules to objects in these namespaces, and to the Namespace
   * objects with these names.
   */
  protected final void onlyIn(String... namespaces) {
    bounds.add(new Filter.InNamespace(new Filter.Text.Among(List.of(namespaces))));
  }

  /**
   * Requests RBAC permissions on a kind, for the calls that callbacks make through {@link
   * #cluster}. The permissions that watches need are added automatically.
   */
  protected final void needs(Class<? extends HasMetadata> kind, String... verbs) {
    var type = ResourceType.of(kind);
    needs(type.group(), type.plural(), verbs);
  }

  /**
   * Requests RBAC permissions on a resource, such as {@code ("apps", "deployments/scale",
   * "patch")}.
   */
  protected final void needs(String group, String resource, String... verbs) {
    if (verbs.length == 0
        || Stream.concat(Stream.of(group, resource), Stream.of(verbs))
            .anyMatch(it -> it.contains("*"))) {
      throw new IllegalArgumentException(
          name + " must name each group, resource and verb that it needs, with no wildcard");
    }
    permissions.add(
        new PolicyRuleBuilder()
            .withApiGroups(group)
            .withResources(resource)
            .withVerbs(verbs)
            .build());
  }

  /**
   * Registers work that each replica runs once the store has loaded, before it serves any request
   * or starts any watch.
   */
  protected final void onReady(Runnable work) {
    whenReady.add(work);
  }

  /** Returns a verdict that allows the request. */
  protected static Verdict approve() {
    return Verdict.approve();
  }

  /**
   * Returns a verdict that denies the request. The sender sees the message, so say how to fix the
   * object.
   */
  protected static Verdict deny(String message) {
    return Verdict.deny(message);
  }

  /** Returns a logger that is named after this capability. */
  protected final Logger log() {
    return LoggerFactory.getLogger(name);
  }

  /**
   * Returns a Kubernetes client that has the module's permissions. Request those with {@link
   * #needs}.
   *
   * @throws IllegalStateException if there is no cluster, as in {@code chandler module try}
   */
  protected final KubernetesClient cluster() {
    return connection().client();
  }

  /**
   * Records a Kubernetes Event on an object. The capability must declare {@code needs(Event.class,
   * "create")}.
   *
   * @param type {@code Normal} or {@code Warning}
   */
  protected final void recordEvent(Change<?> about, String type, String reason, String message) {
    var owner = about.asOwner();
    var namespace = Optional.ofNullable(about.json().at("/metadata/namespace").textValue());
    var now = connection().clock().instant().truncatedTo(ChronoUnit.SECONDS).toString();
    var event =
        new EventBuilder()
            .withNewMetadata()
            .withNamespace(namespace.orElse("default"))
            .withGenerateName(name + "-")
            .endMetadata()
            .withInvolvedObject(
                new ObjectReferenceBuilder()
                    .withApiVersion(owner.getApiVersion())
                    .withKind(owner.getKind())
                    .withNamespace(namespace.orElse(null))
                    .withName(owner.getName())
                    .withUid(owner.getUid())
                    .build())
            .withNewSource(name, null)
            .withType(type)
            .withReason(reason)
            .withMessage(message)
            .withFirstTimestamp(now)
            .withLastTimestamp(now);
    cluster().resource(event.build()).create();
  }

  /** Returns this capability's store, which no other capability shares. */
  public final Store store() {
    return store;
  }

  /** Returns the registry for this capability's meters, which are served at {@code /metrics}. */
  public final MeterRegistry meters() {
    return meters;
  }

  /** Returns the name that was given to the constructor. */
  public final String name() {
    return name;
  }

  /** Returns the description that was given to the constructor, or an empty string. */
  public final String description() {
    return description;
  }

  /**
   * Returns the rules in order, each limited to the namespaces given to {@link #onlyIn}.
   *
   * @hidden
   */
  public final List<Rule<?>> rules() {
    return rules.stream().<Rule<?>>map(this::bounded).toList();
  }

  /**
   * Returns the schedules that were declared with {@link #every}.
   *
   * @hidden
   */
  public final List<Schedule> schedules() {
    return List.copyOf(schedules);
  }

  /**
   * Returns the permissions that were requested with {@link #needs}.
   *
   * @hidden
   */
  public final List<PolicyRule> permissions() {
    return List.copyOf(permissions);
  }

  /**
   * Gives this capability its Kubernetes client and its clock. Only runtimes call this.
   *
   * @hidden
   */
  public final void connect(KubernetesClient client, InstantSource clock) {
    connection = new Connection(client, clock);
  }

  /**
   * Publishes this capability's meters in the registry, and runs the work that was registered with
   * {@link #onReady}. Only runtimes call this.
   *
   * @hidden
   */
  public final void start(MeterRegistry registry) {
    meters.add(registry);
    whenReady.forEach(Runnable::run);
  }

  private Connection connection() {
    var present = connection;
    if (present == null) {
      throw new IllegalStateException(
          name
              + " calls cluster(), and there is none here. Use chandler module dev, or ModuleTester.connect");
    }
    return present;
  }

  private Rule<?> bounded(Rule<?> rule) {
    Rule<?> result = rule;
    for (var filter : bounds) {
      result = result.and(filter);
    }
    return result;
  }

  private void add(Rule<?> rule) {
    if (rule.action() instanceof Action.Finalize
        && rules.stream()
            .anyMatch(
                it -> it.action() instanceof Action.Finalize && it.type().equals(rule.type()))) {
      throw new IllegalArgumentException(
          name + " finalizes " + rule.type().kind() + " twice. Put one in a capability of its own");
    }
    rules.add(rule);
  }
}
