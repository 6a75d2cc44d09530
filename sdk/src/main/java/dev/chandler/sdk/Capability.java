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
 * The webhook is derived from the rules, so the API server sends only what one of them matches. The
 * constructor also runs where there is no cluster, so it should only declare. Callbacks run on many
 * threads at once.
 */
public abstract class Capability {
  private final String name;
  private final String description;
  private final List<Rule<?>> rules = new ArrayList<>();
  private final List<Filter> bounds = new ArrayList<>();
  private final List<Schedule> schedules = new ArrayList<>();
  private final List<PolicyRule> rights = new ArrayList<>();
  private final List<Runnable> whenReady = new ArrayList<>();
  private final Store store = new Store();
  private final CompositeMeterRegistry meters = new CompositeMeterRegistry();
  private volatile @Nullable Connection connection;

  private record Connection(KubernetesClient client, InstantSource clock) {}

  /** The name is a DNS label: it names the capability's store and finalizer, so keep it. */
  protected Capability(String name) {
    this(name, "");
  }

  /** With a sentence on what it is for. */
  protected Capability(String name, String description) {
    this.name = CapabilityModule.requireLabel("A capability's name", name);
    this.description = description;
  }

  /** Starts a rule. Rules run in the order in which they are finished. */
  protected final <T extends HasMetadata> When<T> when(Class<T> kind) {
    return when(kind, ResourceType.of(kind));
  }

  /** Starts a rule for a custom resource that has no class. */
  protected final When<GenericKubernetesResource> when(ResourceType type) {
    return when(GenericKubernetesResource.class, type);
  }

  /** Starts a rule for a class whose annotations do not say, or not rightly, what type it is. */
  protected final <T extends HasMetadata> When<T> when(Class<T> model, ResourceType type) {
    return new When<>(model, type, this::add);
  }

  /** Starts a schedule. Its name is the key of its record in the cluster. */
  protected final Schedule.Timing every(String scheduleName, Duration interval) {
    if (schedules.stream().anyMatch(it -> it.name().equals(scheduleName))) {
      throw new IllegalArgumentException(name + " has two schedules named " + scheduleName);
    }
    return new Schedule.Timing(scheduleName, interval, schedules::add);
  }

  /** Confines all its rules to these namespaces, and to the Namespace objects of these names. */
  protected final void onlyIn(String... namespaces) {
    bounds.add(new Filter.InNamespace(new Filter.Text.Among(List.of(namespaces))));
  }

  /** Asks for rights that callbacks use through {@link #cluster}. Those for watches are derived. */
  protected final void needs(Class<? extends HasMetadata> kind, String... verbs) {
    var type = ResourceType.of(kind);
    needs(type.group(), type.plural(), verbs);
  }

  /** Asks for rights on a resource, such as {@code ("apps", "deployments/scale", "patch")}. */
  protected final void needs(String group, String resource, String... verbs) {
    if (verbs.length == 0
        || Stream.concat(Stream.of(group, resource), Stream.of(verbs))
            .anyMatch(it -> it.contains("*"))) {
      throw new IllegalArgumentException(
          name + " must name each group, resource and verb that it needs, with no wildcard");
    }
    rights.add(
        new PolicyRuleBuilder()
            .withApiGroups(group)
            .withResources(resource)
            .withVerbs(verbs)
            .build());
  }

  /** Runs on each replica once the store has loaded, before any request or watch. */
  protected final void onReady(Runnable work) {
    whenReady.add(work);
  }

  /** Lets the request through. */
  protected static Verdict approve() {
    return Verdict.approve();
  }

  /** Refuses the request. The message goes to whoever sent it, so say how to mend it. */
  protected static Verdict deny(String message) {
    return Verdict.deny(message);
  }

  /** A logger of the capability's name. */
  protected final Logger log() {
    return LoggerFactory.getLogger(name);
  }

  /**
   * A client with the module's rights: see {@link #needs}.
   *
   * @throws IllegalStateException where there is no cluster, as in {@code chandler module try}
   */
  protected final KubernetesClient cluster() {
    return connection().client();
  }

  /**
   * Records an Event on an object. It takes {@code needs(Event.class, "create")}.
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

  /** Its own store. */
  public final Store store() {
    return store;
  }

  /** Meters registered here are served at {@code /metrics}. */
  public final MeterRegistry meters() {
    return meters;
  }

  /** The name that it was constructed with. */
  public final String name() {
    return name;
  }

  /** May be empty. */
  public final String description() {
    return description;
  }

  /**
   * Its rules in order, each confined as {@link #onlyIn} says.
   *
   * @hidden
   */
  public final List<Rule<?>> rules() {
    return rules.stream().<Rule<?>>map(this::bounded).toList();
  }

  /**
   * What {@link #every} has declared.
   *
   * @hidden
   */
  public final List<Schedule> schedules() {
    return List.copyOf(schedules);
  }

  /**
   * What {@link #needs} has asked for.
   *
   * @hidden
   */
  public final List<PolicyRule> rights() {
    return List.copyOf(rights);
  }

  /**
   * For runtimes: gives it its cluster.
   *
   * @hidden
   */
  public final void connect(KubernetesClient client, InstantSource clock) {
    connection = new Connection(client, clock);
  }

  /**
   * For runtimes: gives its meters a home, and runs what {@link #onReady} has declared.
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
