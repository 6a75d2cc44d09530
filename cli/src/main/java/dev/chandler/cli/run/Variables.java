package dev.chandler.cli.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.chandler.core.CommandFailure;
import dev.chandler.core.Json;
import dev.chandler.reconciler.cluster.Secrets;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVarSource;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A container's environment, put together in the kubelet's order. */
record Variables(KubernetesClient client, Pod pod) {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]+)\\)");

  Map<String, String> of(Container container) {
    var variables = new HashMap<String, String>();
    for (var source : container.getEnvFrom()) {
      var values =
          source.getSecretRef() != null
              ? secret(source.getSecretRef().getName(), source.getSecretRef().getOptional())
              : configMap(
                  source.getConfigMapRef().getName(), source.getConfigMapRef().getOptional());
      values.forEach(
          (key, value) -> variables.put(Strings.nullToEmpty(source.getPrefix()) + key, value));
    }
    for (var variable : container.getEnv()) {
      var value =
          variable.getValueFrom() == null
              ? expand(Strings.nullToEmpty(variable.getValue()), variables)
              : lookUp(variable.getValueFrom());
      if (value != null) {
        variables.put(variable.getName(), value);
      }
    }
    return variables;
  }

  /**
   * Resolves a {@code valueFrom}. Returns null for values that only a running pod has, such as its
   * IP address.
   */
  private @Nullable String lookUp(EnvVarSource source) {
    if (source.getSecretKeyRef() != null) {
      return secret(source.getSecretKeyRef().getName(), source.getSecretKeyRef().getOptional())
          .get(source.getSecretKeyRef().getKey());
    }
    if (source.getConfigMapKeyRef() != null) {
      return configMap(
              source.getConfigMapKeyRef().getName(), source.getConfigMapKeyRef().getOptional())
          .get(source.getConfigMapKeyRef().getKey());
    }
    return source.getFieldRef() == null
        ? null
        : Json.convert(pod, JsonNode.class)
            .at(pointer(source.getFieldRef().getFieldPath()))
            .textValue();
  }

  /**
   * Converts a field path such as {@code metadata.labels['a/b']} to the JSON Pointer {@code
   * /metadata/labels/a~1b}.
   */
  private static String pointer(String fieldPath) {
    var parts = Splitter.on(CharMatcher.anyOf("[']")).omitEmptyStrings().splitToList(fieldPath);
    return "/"
        + parts.getFirst().replace('.', '/')
        + (parts.size() > 1 ? "/" + parts.getLast().replace("/", "~1") : "");
  }

  private static String expand(String value, Map<String, String> earlier) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            it ->
                Matcher.quoteReplacement(
                    it.group(1) == null ? "$" : earlier.getOrDefault(it.group(1), it.group())));
  }

  private Map<String, String> secret(String name, @Nullable Boolean optional) {
    return require(
        Optional.ofNullable(client.secrets().withName(name).get()).map(Secrets::content),
        "Secret " + name,
        optional);
  }

  private Map<String, String> configMap(String name, @Nullable Boolean optional) {
    return require(
        Optional.ofNullable(client.configMaps().withName(name).get()).map(ConfigMap::getData),
        "ConfigMap " + name,
        optional);
  }

  private static Map<String, String> require(
      Optional<Map<String, String>> found, String what, @Nullable Boolean optional) {
    if (found.isEmpty() && !Boolean.TRUE.equals(optional)) {
      throw new CommandFailure("the pod needs " + what + ", which does not exist");
    }
    return found.orElse(Map.of());
  }
}
