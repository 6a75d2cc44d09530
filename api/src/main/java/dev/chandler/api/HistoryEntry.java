package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One change to an object. It holds nothing secret. Its JSON is stored, printed and logged, so only
 * ever add to it.
 *
 * @param id the same in each audit line about this change
 * @param time when the operator first saw the change, in RFC 3339
 * @param ended when it was last seen to end; null if it has not
 * @param object the object's name at the time, such as {@code Bucket shop/uploads}
 * @param askedBy the users who asked; empty if it is not a change that a person asks for
 * @param through the other objects that had changed, and may have led to this change; of a move,
 *     the former name
 * @param changes how the spec changed
 * @param actions what Chandler began to do in the cloud
 * @param held the plan that waits for approval, or was never approved
 * @param differences drift that was only reported
 * @param abridged whether any changes, actions or differences have been left out
 */
public record HistoryEntry(
    String id,
    String time,
    @Nullable String ended,
    String object,
    Event event,
    Result result,
    String message,
    List<String> askedBy,
    List<Source> through,
    List<Approval> approvals,
    List<Field> changes,
    List<Action> actions,
    @Nullable HeldPlan held,
    List<String> differences,
    boolean abridged) {
  /** Stands for a user for whom the API server has not vouched. */
  public static final String UNKNOWN = "(unknown)";

  /** What kind of change it is. */
  public enum Event {
    /** The object is older than its history. */
    Found,
    Create,
    Adopt,
    Edit,
    /** The object followed a change to another, such as its Preset. */
    Follow,
    Drift,
    Rotate,
    /** Chandler changed the cloud for a reason of its own, such as an upgrade or a takeover. */
    Upkeep,
    Move,
    Delete,
    Purge,
    Forget
  }

  /** What has come of the change. */
  public enum Result {
    Pending,
    Applied,
    Held,
    Refused,
    Failed,
    Reported,
    Retained,
    /** It was not seen to end: a later change came first, or the object went. */
    Unfinished
  }

  /** Another object, and the users who are known to have changed it. */
  public record Source(String object, List<String> changedBy) {}

  /** An approval that was used. */
  public record Approval(String plan, String by) {}

  /**
   * A value before and after, as JSON, or empty if it is not set. Secrets are masked.
   *
   * @param lines for a policy or another document in a plan, how it changes
   */
  public record Field(
      String field,
      String before,
      String after,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PlanRequest.PlannedLine> lines) {
    public Field {
      lines = requireNonNullElse(lines, List.of());
    }

    public Field(String field, String before, String after) {
      this(field, before, after, List.of());
    }
  }

  /** What was done to one cloud resource. */
  public record Action(String verb, String resource, boolean losesData, List<Field> fields) {}

  /** A plan that needs approval. */
  public record HeldPlan(String id, List<Action> actions) {}
}
