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

  /** A step's output that describes a change that the cloud has accepted, but will apply later. */
  public static final String PENDING = "pending";

  /** A step's output that is true if the step has done what it could, and is to run again soon. */
  public static final String RETRY = "retry";

  /** A step's output that is true while an older password still works beside the current one. */
  public static final String OVERLAP = "overlap";

  /**
   * An output that identifies a change to the Secret, for as long as pods that started before the
   * change must keep working.
   */
  public static final String OVERLAP_OF = "overlapOf";

  /**
   * An output of a reference. It is true if the referring object must give up all the access that
   * it had through that reference. Among an object's own outputs, it says that the object has lost
   * its access, so that neither its pods nor the objects that refer to it have any.
   */
  public static final String WITHDRAWN = "withdrawn";

  /** An output of a reference by a former name: the object's present {@code namespace/name}. */
  public static final String MOVED_TO = "movedTo";

  /** The output of an object whose resource has moved: a sentence that says where to. */
  public static final String MOVED = "moved";

  /** An output of a reference. It is true if a plan has only assumed that the object exists. */
  public static final String ASSUMED = "assumed";

  /** An output that the objects of other namespaces never get. */
  public static final String PASSWORD = "password";

  /**
   * A step's output with the id of an optional plan. The plan is applied only if someone approves
   * it, and blocks nothing meanwhile.
   */
  public static final String OPTIONAL_PLAN = "optionalPlan";

  /** A step's output that summarizes the {@link #OPTIONAL_PLAN}. */
  public static final String OPTIONAL_SUMMARY = "optionalSummary";

  /**
   * An output that is true if the object's resource was created outside Chandler. For an object
   * whose outputs do not record its adoption, this is a key among the saved values instead.
   */
  public static final String ADOPTED = "adopted";

  /** An output that is true if the object only binds a resource that another tool manages. */
  public static final String BOUND = "bound";

  /** An output that is true if the resource differs from the spec, and is left as it is. */
  public static final String DRIFTED = "drifted";

  private static final String NOTE = "note/";

  /**
   * A step's note about what others have added to its resources, which may explain why a later step
   * fails.
   */
  public static final String OTHERS_ADDITIONS = NOTE + "others";

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public Outputs {
    values = Map.copyOf(values);
  }

  /** The components of a record that are not null. */
  public static Outputs of(Object record) {
    return Json.read(Json.write(record), Outputs.class);
  }

  /**
   * An output with a sentence for the status of a Ready object, such as what could not be checked.
   */
  public static Outputs note(String topic, String sentence) {
    return new Outputs(Map.of(NOTE + topic, sentence));
  }

  public List<String> notes() {
    return new TreeMap<>(onlyNotes().values).values().stream().map(Object::toString).toList();
  }

  Outputs onlyNotes() {
    return new Outputs(Maps.filterKeys(values, key -> key.startsWith(NOTE)));
  }

  /** These outputs without those that only describe the run that gave them, such as notes. */
  Outputs withoutRemarks() {
    var remarks = List.of(PENDING, RETRY, OVERLAP, OPTIONAL_PLAN, OPTIONAL_SUMMARY);
    return new Outputs(
        Maps.filterKeys(values, key -> !key.startsWith(NOTE) && !remarks.contains(key)));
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
