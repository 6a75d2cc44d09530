package dev.chandler.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Named values that stages produce. Kinds read and write them as records. */
public record Outputs(@JsonValue Map<String, Object> values) {
  public static final Outputs NONE = new Outputs(Map.of());

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Outputs {
    values = Map.copyOf(values);
  }

  /** The components of a record that are not null. */
  public static Outputs of(Object record) {
    return Json.read(Json.write(record), Outputs.class);
  }

  public <T> T as(Class<T> type) {
    return Json.convert(values, type);
  }

  public Optional<String> text(String name) {
    return Optional.ofNullable(values.get(name)).map(Object::toString);
  }

  public Outputs plus(Outputs later) {
    var all = new HashMap<>(values);
    all.putAll(later.values);
    return new Outputs(all);
  }

  @Override
  public String toString() {
    return "Outputs" + values.keySet();
  }
}
