package dev.chandler.sdk;

import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;

/**
 * A named set of admission rules, declared in a subclass's constructor:
 *
 * <pre>{@code
 * when(Pod.class).isCreated().withAnnotation("example.com/team")
 *     .mutate(pod -> pod.json().withObject("/metadata/labels").put("owner", "shop"));
 * }</pre>
 *
 * The webhook is derived from the rules, so the API server sends only what one of them matches.
 */
public abstract class Capability {
  private final String name;
  private final List<Rule<?>> rules = new ArrayList<>();

  /** The name is a DNS label: it becomes part of the webhook's name. */
  protected Capability(String name) {
    if (!name.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
      throw new IllegalArgumentException(
          "A capability's name must be a DNS label, unlike: " + name);
    }
    this.name = name;
  }

  /** Starts a rule. Rules run in the order in which they are finished. */
  protected final <T extends HasMetadata> When<T> when(Class<T> kind) {
    return new When<>(kind, rules::add);
  }

  public final String name() {
    return name;
  }

  public final List<Rule<?>> rules() {
    return List.copyOf(rules);
  }
}
