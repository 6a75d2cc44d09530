package dev.chandler.operator.environment;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.operator.environment.Value.Origin;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A container's variables, put together as the kubelet's {@code makeEnvironmentVariables} does it:
 * first {@code envFrom} and then {@code env}, each in order, and the last setting of a name wins.
 * The variables that a kubelet adds for Services are left out. They never override another.
 */
public final class ContainerEnvironment {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");

  private final DownwardApi downward;
  private final Sources sources;
  private final SortedMap<String, Value> variables = new TreeMap<>();
  private final List<Origin.EnvFrom> unread = new ArrayList<>();
  private final Set<String> missing = new LinkedHashSet<>();

  public ContainerEnvironment(JsonNode pod, JsonNode container, Sources sources) {
    this.downward = new DownwardApi(pod);
    this.sources = sources;
    container.path("envFrom").forEach(this::addAll);
    for (var entry : container.path("env")) {
      valueOf(entry, container).ifPresent(it -> variables.put(entry.path("name").asText(), it));
    }
  }

  public SortedMap<String, Value> variables() {
    return Collections.unmodifiableSortedMap(variables);
  }

  /** The entries of {@code envFrom} whose keys are not known. */
  public List<Origin.EnvFrom> unread() {
    return List.copyOf(unread);
  }

  /** The sources and keys without which a kubelet would not start the container. */
  public List<String> missing() {
    return List.copyOf(missing);
  }

  /** The names that a text refers to as {@code $(NAME)}. */
  public static List<String> referencesIn(String text) {
    return REFERENCE
        .matcher(text)
        .results()
        .filter(it -> it.group(1) != null)
        .map(it -> it.group(1))
        .toList();
  }

  private void addAll(JsonNode entry) {
    var isConfigMap = entry.hasNonNull("configMapRef");
    var reference = entry.path(isConfigMap ? "configMapRef" : "secretRef");
    if (!reference.isObject()) {
      return;
    }
    var source = sourceOf(reference, isConfigMap);
    var origin = new Origin.EnvFrom(source, entry.path("prefix").asText(""));
    var content = sources.read(source);
    if (content == Content.None.UNREADABLE) {
      unread.add(origin);
    } else if (content == Content.None.ABSENT && !reference.path("optional").asBoolean()) {
      missing.add(source.toString());
    }
    for (var key : content.keys()) {
      variables.put(origin.prefix() + key, Value.of(content.value(key), origin, source));
    }
  }

  /** Returns empty for an entry that sets nothing, which leaves an earlier value in place. */
  private Optional<Value> valueOf(JsonNode entry, JsonNode container) {
    var text = entry.path("value").asText("");
    var from = entry.path("valueFrom");
    if (!text.isEmpty() || !from.isObject()) {
      return Optional.of(expand(text));
    }
    if (from.hasNonNull("configMapKeyRef")) {
      return lookUp(from.path("configMapKeyRef"), true);
    }
    if (from.hasNonNull("secretKeyRef")) {
      return lookUp(from.path("secretKeyRef"), false);
    }
    var found =
        from.hasNonNull("resourceFieldRef")
            ? downward.resource(from.path("resourceFieldRef"), container)
            : downward.field(from.path("fieldRef"));
    return Optional.of(Value.of(found, new Origin.Inline()));
  }

  private Optional<Value> lookUp(JsonNode reference, boolean isConfigMap) {
    var source = sourceOf(reference, isConfigMap);
    var key = reference.path("key").asText();
    var content = sources.read(source);
    if (content != Content.None.UNREADABLE && !content.keys().contains(key)) {
      if (reference.path("optional").asBoolean()) {
        return Optional.empty();
      }
      missing.add((content == Content.None.ABSENT ? "" : "key " + key + " of ") + source);
    }
    return Optional.of(Value.of(content.value(key), new Origin.KeyRef(source, key), source));
  }

  private static Source sourceOf(JsonNode reference, boolean isConfigMap) {
    return new Source(
        isConfigMap ? Source.CONFIG_MAP : Source.SECRET, reference.path("name").asText());
  }

  /** Replaces each reference to a variable that is set by now, and each {@code $$} with one. */
  private Value expand(String text) {
    var reads = new HashSet<Source>();
    var isExact = true;
    for (var name : referencesIn(text)) {
      var used = variables.get(name);
      if (used != null) {
        reads.addAll(used.reads());
        isExact &= used.isExact();
      } else {
        var possible = unread.stream().filter(it -> name.startsWith(it.prefix())).toList();
        possible.forEach(it -> reads.add(it.source()));
        isExact &= possible.isEmpty();
      }
    }
    var expanded =
        REFERENCE
            .matcher(text)
            .replaceAll(
                it ->
                    Matcher.quoteReplacement(
                        it.group(1) == null
                            ? "$"
                            : Optional.ofNullable(variables.get(it.group(1)))
                                .map(Value::text)
                                .orElse(it.group())));
    return new Value(expanded, isExact, new Origin.Inline(), reads);
  }
}
