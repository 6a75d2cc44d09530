package dev.chandler.operator.wiring;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import dev.chandler.api.Api;
import dev.chandler.operator.environment.ContainerEnvironment;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.environment.Sources;
import dev.chandler.operator.environment.Value;
import dev.chandler.operator.environment.Value.Origin;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Finds where a container's own settings keep it from getting what its pod asked for. A finding
 * names variables, sources and keys, and never has a value.
 */
public final class HiddenVariables {
  private static final String ACCESS_KEY = "AWS_ACCESS_KEY_ID";

  /**
   * One thing to tell of a container.
   *
   * @param isCertain false if it only says what could not be checked
   */
  public record Finding(String container, String message, boolean isCertain) {}

  /** A variable that the pod asked for, with the key that it stands for in {@code source}. */
  private record Asked(PodBinding use, Source source, String key) {}

  private final PodBindingRequest request;
  private final Sources sources;
  private final String container;
  private final ContainerEnvironment environment;
  private final List<String> kept;
  private final Map<String, Asked> asked = new TreeMap<>();

  private HiddenVariables(
      JsonNode pod, JsonNode container, PodBindingRequest request, Sources sources) {
    this.request = request;
    this.sources = sources;
    this.container = container.path("name").asText();
    this.environment = new ContainerEnvironment(pod, container, sources);
    this.kept = PodBindingRequest.keptIn(pod);
    for (var use : request.uses()) {
      for (var prefix : VariableNames.RELAXED.formsOf(use.prefix())) {
        for (var key : sources.read(use.variables()).keys()) {
          asked.put(prefix + key, new Asked(use, use.variables(), key));
        }
      }
    }
    for (var variable : request.variables()) {
      var use = variable.use();
      asked.put(
          variable.name(),
          new Asked(use, use.sourceOf(variable.key()), use.spelling(variable.key())));
    }
  }

  /**
   * Checks each wired container of a pod template, or of a pod. It finds nothing in one whose
   * containers cannot be wired.
   */
  public static List<Finding> in(JsonNode template, String namespace, Sources sources) {
    var pod = PodWiring.preview(template, namespace).orElse(null);
    if (pod == null) {
      return List.of();
    }
    var request = PodBindingRequest.of(pod, namespace);
    var foreseen = PlainVariables.foreseenIn(sources, request);
    var doubtful =
        PodJson.names(
            request.chosenIn(template).stream().filter(it -> mayHide(it, request)).toList());
    return request.chosenIn(pod).stream()
        .filter(it -> doubtful.contains(it.path("name").asText()))
        .flatMap(it -> new HiddenVariables(pod, it, request, foreseen).findings())
        .toList();
  }

  /** Tells from the spec alone, so that most containers cost no read of a Secret. */
  private static boolean mayHide(JsonNode container, PodBindingRequest request) {
    return !container.path("envFrom").isEmpty()
        || container.path("env").findValue("secretKeyRef") != null
        || container.path("env").findValue("configMapKeyRef") != null
        || container
            .path("env")
            .valueStream()
            .map(it -> it.path("name").asText())
            .anyMatch(
                name ->
                    request.namesVariable(name)
                        || request.uses().stream().anyMatch(it -> it.mayGive(name)));
  }

  private Stream<Finding> findings() {
    var own = new TreeMap<>(environment.variables());
    own.keySet().removeAll(kept);
    own.values().removeIf(it -> it.origin() instanceof Origin.EnvFrom from && isWiring(from));
    return Streams.concat(
        own.entrySet().stream().flatMap(it -> check(it.getKey(), it.getValue()).stream()),
        request.uses().stream().flatMap(it -> inUnreadBinding(it, own).stream()),
        environment.unread().stream().flatMap(it -> inUnreadSource(it).stream()));
  }

  private boolean isWiring(Origin.EnvFrom entry) {
    return request.uses().stream()
        .anyMatch(it -> it.variables().equals(entry.source()) && it.mayGive(entry.prefix()));
  }

  private Optional<Finding> check(String name, Value value) {
    return Optional.ofNullable(asked.get(name))
        .flatMap(it -> hiding(name, value, it))
        .or(() -> accessKey(name, value))
        .or(() -> unexpanded(name, value));
  }

  private Optional<Finding> hiding(String name, Value value, Asked wanted) {
    var text = sources.read(wanted.source()).value(wanted.key());
    if (text.isPresent() && value.isExact()) {
      if (text.equals(value.exactText())) {
        return Optional.empty();
      }
    } else if (isFrom(wanted.use(), value)) {
      return Optional.empty();
    }
    var unread =
        value.reads().stream().filter(it -> sources.read(it) == Content.None.UNREADABLE).findAny();
    if (unread.isPresent()) {
      return unchecked("its " + name + " is that of " + wanted.use(), unread.orElseThrow());
    }
    return found(
        name, value, "not from " + wanted.use() + ". " + remedy(name, value.origin(), wanted));
  }

  private static boolean isFrom(PodBinding use, Value value) {
    return !Collections.disjoint(value.reads(), List.of(use.files(), use.variables()));
  }

  private String remedy(String name, Origin origin, Asked wanted) {
    var use = wanted.use();
    var named = request.variables().stream().filter(it -> it.name().equals(name)).findFirst();
    if (named.isPresent()) {
      return "Move its entry from " + PodBindingRequest.ENV + " to " + PodBindingRequest.OVERRIDE;
    }
    if (use.isIdentity()) {
      return "Remove that setting";
    }
    var key =
        sources.read(use.files()).keys().stream()
            .filter(it -> Api.variable(it).equals(wanted.key()))
            .findFirst()
            .orElse(wanted.key().toLowerCase(Locale.ROOT));
    return "Add %s=%s.%s to %s".formatted(name, use.binding(), key, annotationThatBeats(origin));
  }

  private static String annotationThatBeats(Origin origin) {
    return origin instanceof Origin.EnvFrom ? PodBindingRequest.ENV : PodBindingRequest.OVERRIDE;
  }

  /** An access key hides an Identity's credentials, although those are in other variables. */
  private Optional<Finding> accessKey(String name, Value value) {
    return request.uses().stream()
        .filter(PodBinding::isIdentity)
        .filter(_ -> name.equals(ACCESS_KEY) && !"".equals(value.text()))
        .findFirst()
        .flatMap(
            it -> found(name, value, "which AWS SDKs prefer to " + it + ". Remove that setting"));
  }

  /** A kubelet expands references in the pod's spec, but not in a Secret or a ConfigMap. */
  private Optional<Finding> unexpanded(String name, Value value) {
    if (value.origin() instanceof Origin.Inline || request.namesVariable(name)) {
      return Optional.empty();
    }
    return value.exactText().stream()
        .flatMap(it -> ContainerEnvironment.referencesIn(it).stream())
        .filter(asked::containsKey)
        .findFirst()
        .flatMap(
            it ->
                found(
                    name,
                    value,
                    "where Kubernetes does not expand its $(%s). Set %s in %s"
                        .formatted(it, name, annotationThatBeats(value.origin()))));
  }

  private Optional<Finding> inUnreadBinding(PodBinding use, Map<String, Value> own) {
    var doubtful =
        own.entrySet().stream()
            .filter(it -> !asked.containsKey(it.getKey()) && !isFrom(use, it.getValue()))
            .map(Map.Entry::getKey)
            .filter(it -> use.isIdentity() ? it.startsWith("AWS_") : use.mayGive(it))
            .toList();
    return doubtful.isEmpty() || sources.read(use.variables()) != Content.None.UNREADABLE
        ? Optional.empty()
        : unchecked(
            "it hides a variable of " + use + " by setting " + String.join(", ", doubtful),
            use.isPlain() ? use.files() : use.variables());
  }

  private Optional<Finding> inUnreadSource(Origin.EnvFrom entry) {
    var overlaps =
        request.uses().stream()
            .anyMatch(it -> it.mayGive(entry.prefix()) || it.prefix().startsWith(entry.prefix()));
    return overlaps && !isWiring(entry)
        ? unchecked("its envFrom hides a variable that it asked for", entry.source())
        : Optional.empty();
  }

  private Optional<Finding> found(String name, Value value, String consequence) {
    return Optional.of(
        new Finding(
            container,
            "container %s gets %s from %s, %s, or list it in %s if that is meant"
                .formatted(container, name, value.origin(), consequence, PodBindingRequest.KEEP),
            true));
  }

  private Optional<Finding> unchecked(String question, Source unread) {
    return Optional.of(
        new Finding(
            container,
            "container %s: could not check whether %s, since you may not read %s"
                .formatted(container, question, unread),
            false));
  }
}
