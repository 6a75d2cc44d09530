package dev.chandler.importers.module;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The address of a module, such as {@code module.app["eu"].module.db}. */
record ModulePath(List<Call> calls) {

  private static final Pattern CALL =
      Pattern.compile("module[.]([\\p{L}\\p{N}_-]++)(?:\\[(\\d{1,9}|\"(?:[^\"\\\\]|\\\\.)*+\")])?");

  /**
   * One step of the address.
   *
   * @param key as it is written between brackets; empty if there is none
   */
  record Call(String name, String key) {
    Optional<JsonNode> keyValue() {
      try {
        return Optional.of(key)
            .filter(it -> !it.isEmpty())
            .map(it -> Json.read(it.replace("$${", "${").replace("%%{", "%{")));
      } catch (IllegalArgumentException _) {
        return Optional.empty();
      }
    }

    @Override
    public String toString() {
      return "module." + name + (key.isEmpty() ? "" : "[" + key + "]");
    }
  }

  /** Reads an address. It is not a valid one unless the result prints as the same text. */
  static ModulePath parse(String address) {
    return new ModulePath(
        CALL.matcher(address)
            .results()
            .map(it -> new Call(it.group(1), it.group(2) == null ? "" : it.group(2)))
            .toList());
  }

  /**
   * The instance of this call that a module is, or is in. A step with no key stands for every key.
   */
  Optional<ModulePath> instanceAround(ModulePath module) {
    return Optional.of(module.calls())
        .filter(it -> it.size() >= calls.size())
        .filter(
            it -> IntStream.range(0, calls.size()).allMatch(i -> covers(calls.get(i), it.get(i))))
        .map(it -> new ModulePath(it.subList(0, calls.size())));
  }

  private static boolean covers(Call pattern, Call call) {
    return pattern.equals(call) || (pattern.key().isEmpty() && pattern.name().equals(call.name()));
  }

  @Override
  public String toString() {
    return calls.stream().map(Call::toString).collect(joining("."));
  }
}
