package dev.chandler.core;

import java.util.List;

/** The gateways to outside systems. Steps get them when they run, so blueprints stay pure. */
public record Tools(List<Object> gateways) {
  public static Tools of(Object... gateways) {
    return new Tools(List.of(gateways));
  }

  public <T> T get(Class<T> type) {
    return gateways.stream()
        .filter(type::isInstance)
        .map(type::cast)
        .findFirst()
        .orElseThrow(() -> new IllegalStateException("There is no " + type.getSimpleName()));
  }
}
