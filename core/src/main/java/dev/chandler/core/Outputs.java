package dev.chandler.core;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Named values that stages produce. Kinds read and write them as records. */
public record Outputs(@JsonValue Map<String, Object> values) {
  public static final Outputs NONE = new Outputs(Map.of());

  /** A step's output: a change that the cloud has accepted, and will make in its own time. */
  public static final String PENDING = "pending";

  /** A step's output: true while an older password works beside the present one. */
  public static final String OVERLAP = "overlap";

  /** An output that names a change of the Secret, while pods from before it must go on working. */
  public static final String OVERLAP_OF = "overlapOf";

  /** Of a reference: true if the referrer is to give up all that it had through it. */
  public static final String WITHDRAWN = "withdrawn";

  /**
   * A step's output: the id of a change that is made only if someone approves it, and holds up
   * nothing.
   */
  public static final String OPTIONAL_PLAN = "optionalPlan";

  /** A step's output: what that change would do. */
  public static final String OPTIONAL_SUMMARY = "optionalSummary";

  /**
   * True if someone else made the object's resource. It is also a key among the saved values, for
   * an object whose outputs do not say so.
   */
  public static final String ADOPTED = "adopted";

  private static final String NOTE = "note/";

  /** A step's note on what others have added, which may be why a later step does not work. */
  public static final String OTHERS_ADDITIONS = NOTE + "others";

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Outputs {
    values = Map.copyOf(values);
  }

  /** The components of a record that are not null. */
  public static Outputs of(Object record) {
    return Json.read(Json.write(record), Outputs.class);
  }

  /** A sentence for the status of an object that is Ready, such as what could not be checked. */
  public static Outputs note(String topic, String sentence) {
    return new Outputs(Map.of(NOTE + topic, sentence));
  }

  public List<String> notes() {
    return new TreeMap<>(Maps.filterKeys(values, key -> key.startsWith(NOTE)))
        .values().stream().map(Object::toString).toList();
  }

  public boolean is(String name) {
    return Objects.equals(values.get(name), true);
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

  public Outputs without(String name) {
    return new Outputs(Maps.filterKeys(values, key -> !key.equals(name)));
  }

  @Override
  public String toString() {
    return "Outputs" + values.keySet();
  }
}
