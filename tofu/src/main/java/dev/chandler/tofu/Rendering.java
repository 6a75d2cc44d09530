package dev.chandler.tofu;

import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Maps;
import dev.chandler.core.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A stack as OpenTofu's JSON files.
 *
 * <p>Strings and map keys in a {@code .tf.json} file are templates, which can read files, and no
 * escaping is right for all text. So any text that is not plainly harmless goes through {@code
 * terraform.tfvars.json}, where nothing is evaluated.
 */
public final class Rendering {
  private static final Pattern HARMLESS = Pattern.compile("[A-Za-z0-9 _.,:/@=+*-]*");

  private final Map<String, Object> variables = new TreeMap<>();

  private Rendering() {}

  /** The content of each file, by name. */
  public static Map<String, String> of(Stack stack) {
    return new Rendering().files(stack);
  }

  /** Writes the files into a folder that exists. */
  public static void write(Stack stack, Path folder) throws IOException {
    for (var file : of(stack).entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
  }

  private Map<String, String> files(Stack stack) {
    var provider = stack.provider();
    var main = new TreeMap<String, Object>();
    var requirement = Map.of("source", provider.source(), "version", provider.version());
    main.put("terraform", Map.of("required_providers", Map.of(provider.name(), requirement)));
    main.put("provider", Map.of(provider.name(), value(provider.name(), provider.settings())));
    main.put("resource", resources(stack));
    main.put("output", Maps.transformValues(stack.outputs(), it -> Map.of("value", value("", it))));
    main.put("variable", Maps.transformValues(variables, _ -> Map.of()));
    main.values().removeIf(Map.of()::equals);
    return Map.of(
        "main.tf.json", Json.pretty(main), "terraform.tfvars.json", Json.pretty(variables));
  }

  private Map<String, Map<String, Object>> resources(Stack stack) {
    var byType = new TreeMap<String, Map<String, Object>>();
    for (var resource : stack.resources()) {
      var body = value(resource.type() + "_" + resource.name(), resource.arguments());
      byType.computeIfAbsent(resource.type(), _ -> new TreeMap<>()).put(resource.name(), body);
    }
    return byType;
  }

  private Object value(String path, Object value) {
    return switch (value) {
      case Expression expression -> "${" + expression.code() + "}";
      case Block block ->
          block.values().entrySet().stream()
              .collect(
                  toMap(Map.Entry::getKey, it -> value(path + "_" + it.getKey(), it.getValue())));
      case List<?> list ->
          IntStream.range(0, list.size())
              .mapToObj(i -> value(path + "_" + i, list.get(i)))
              .toList();
      case Number _, Boolean _, Enum<?> _ -> value;
      case String text when HARMLESS.matcher(text).matches() -> text;
      case String _, Map<?, ?> _ -> {
        variables.put(path, value);
        yield "${var." + path + "}";
      }
      default -> throw new IllegalArgumentException(path + " is a " + value.getClass());
    };
  }
}
