package dev.chandler.tofu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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

  private final Map<String, Sensitive> secrets = new TreeMap<>();

  private Rendering() {}

  /** The secret values, by variable name. They are written to no file. */
  public static Map<String, String> secrets(Stack stack) {
    var rendering = new Rendering();
    rendering.resources(stack);
    return Maps.transformValues(rendering.secrets, Sensitive::value);
  }

  /**
   * The content of each rendered file, by name. The files of the stack's OpenTofu module are not
   * included.
   */
  public static Map<String, String> of(Stack stack) {
    return new Rendering().files(stack);
  }

  /** Writes the files into a folder that exists. */
  public static void write(Stack stack, Path folder) throws IOException {
    for (var file : of(stack).entrySet()) {
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
    if (stack.module() != null) {
      for (var file : stack.module().files().entrySet()) {
        var path = folder.resolve(ModuleCall.FOLDER).resolve(file.getKey());
        Files.createDirectories(path.getParent());
        Files.writeString(path, file.getValue(), ISO_8859_1);
      }
    }
  }

  private Map<String, String> files(Stack stack) {
    var provider = stack.provider();
    var main = new TreeMap<String, Object>();
    var requirement = Map.of("source", stack.providerSource(), "version", provider.version());
    main.put("terraform", Map.of("required_providers", Map.of(provider.name(), requirement)));
    main.put("provider", Map.of(provider.name(), value(provider.name(), provider.settings())));
    var module = stack.module();
    if (module == null) {
      main.put("resource", resources(stack));
      main.put(
          "output", Maps.transformValues(stack.outputs(), it -> Map.of("value", value("", it))));
    } else {
      var source = new Keyword("./" + Path.of(ModuleCall.FOLDER, module.path()));
      main.put(
          "module",
          Map.of(ModuleCall.NAME, value("input", module.arguments().and("source", source))));
      // A module's outputs may be sensitive, and OpenTofu refuses to pass on a sensitive output
      // unless the root output is marked too.
      main.put(
          "output",
          Maps.transformValues(
              stack.outputs(), it -> Map.of("value", value("", it), "sensitive", true)));
    }
    var declared = new TreeMap<String, Object>(Maps.transformValues(variables, _ -> Map.of()));
    secrets.forEach(
        (name, it) ->
            declared.put(
                name, Map.of("type", "string", "sensitive", true, "ephemeral", it.writeOnly())));
    main.put("variable", declared);
    main.values().removeIf(Map.of()::equals);
    return Map.of(
        "main.tf.json", Json.pretty(main), "terraform.tfvars.json", Json.pretty(variables));
  }

  private Map<String, Map<String, Object>> resources(Stack stack) {
    var byType = new TreeMap<String, Map<String, Object>>();
    for (var resource : stack.resources()) {
      var body =
          value(
              resource.type() + "_" + resource.name(),
              resource.arguments().plus(meta(resource.lifecycle())));
      byType.computeIfAbsent(resource.type(), _ -> new TreeMap<>()).put(resource.name(), body);
    }
    return byType;
  }

  private static Block meta(Resource.Lifecycle lifecycle) {
    var rules =
        Block.of("ignore_changes", lifecycle.ignored().stream().sorted().map(Keyword::new).toList())
            .and("create_before_destroy", lifecycle.outlivesUsers() ? true : null);
    return Block.of("lifecycle", rules.equals(Block.EMPTY) ? null : rules)
        .and("depends_on", lifecycle.after().stream().map(Keyword::new).toList());
  }

  /** The text of a meta-argument, which is written as it is and not as an expression. */
  private record Keyword(String text) {}

  private Object value(String path, Object value) {
    return switch (value) {
      case Expression expression -> "${" + expression.code() + "}";
      case Keyword keyword -> keyword.text();
      case Sensitive secret -> {
        secrets.put(path, secret);
        yield "${var." + path + "}";
      }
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
      case String _, Map<?, ?> _ -> value(path, new Data(value));
      case Data data -> {
        variables.put(path, data.value());
        yield "${var." + path + "}";
      }
      default -> throw new IllegalArgumentException(path + " is a " + value.getClass());
    };
  }
}
