package dev.chandler.operator.wiring;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Maps;
import dev.chandler.api.Api;
import dev.chandler.operator.environment.Content;
import dev.chandler.operator.environment.Source;
import dev.chandler.operator.environment.Sources;
import java.util.Map;
import java.util.TreeMap;

/** The variables that a pod gets from {@code secret/NAME} or {@code configmap/NAME}. */
public final class PlainVariables {
  /** Linux starts no program with a variable of 128 KiB. This leaves room for the longest name. */
  private static final int MAX_BYTES = 128 * 1024 - 512;

  private PlainVariables() {}

  /**
   * Whether a value can be a variable. One that is too long, or has a NUL byte as a key store does,
   * works as a file, but as a variable it would stop the container from starting.
   */
  private static boolean fits(String value) {
    return value.indexOf('\0') < 0 && value.getBytes(UTF_8).length <= MAX_BYTES;
  }

  /** Returns the key that each variable has its value from. Of two keys, the later one wins. */
  static Map<String, String> keysByVariable(Map<String, String> values) {
    var keys = new TreeMap<String, String>();
    new TreeMap<>(Maps.filterValues(values, PlainVariables::fits))
        .keySet()
        .forEach(key -> keys.put(Api.variable(key), key));
    return keys;
  }

  /**
   * Returns the sources as a pod finds them once its gate is lifted. {@link SecretVariables} writes
   * its copies only for a pod, so a CronJob that has never run has none yet.
   */
  public static Sources foreseenIn(Sources sources, PodBindingRequest request) {
    return source ->
        request.uses().stream()
            .filter(it -> it.isPlain() && it.variables().equals(source))
            .findFirst()
            .map(it -> spelled(sources, it.files()))
            .orElseGet(() -> sources.read(source));
  }

  private static Content spelled(Sources sources, Source original) {
    var content = sources.read(original);
    if (!(content instanceof Content.Values(var values))) {
      return content;
    }
    var variables = new TreeMap<String, String>();
    keysByVariable(values).forEach((variable, key) -> variables.put(variable, values.get(key)));
    return new Content.Values(variables);
  }
}
