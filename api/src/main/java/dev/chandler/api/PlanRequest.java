package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the operator what a set of manifests would do. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@JsonClassDescription(
    "Asks what manifests would do in the cloud, and changes nothing. chandler plan makes one, and it is removed within minutes.")
public final class PlanRequest extends CustomResource<PlanRequest.Spec, PlanRequest.Answer>
    implements Namespaced {
  public static final String PLURAL = "planrequests";

  /** The verb of an action that deletes the object but keeps its resource in the cloud. */
  public static final String RETAIN = "retain";

  @Override
  @Required
  public Spec getSpec() {
    return super.getSpec();
  }

  /** The objects to plan. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Spec(
      @Required @Size(max = 500) @JsonPropertyDescription("The objects, as they would be.")
          List<Proposal> objects,
      @JsonPropertyDescription(
              "A namespace that does not exist yet, to plan for. Only a request in Chandler's own namespace may set it.")
          @Nullable NewNamespace newNamespace) {}

  /** A namespace that does not exist yet, with the labels that it would have. */
  public record NewNamespace(@Required String name, @Required Map<String, String> labels) {}

  /** One object, with its proposed spec. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Proposal(
      @Required String kind,
      @Required String name,
      @JsonPropertyDescription("Its spec, as JSON. Absent if the object would be deleted.")
          @Nullable String spec,
      @JsonPropertyDescription(
              "The value of its annotation chandler.dev/moved-from, if it has one.")
          @Nullable String movedFrom) {
    public Proposal(String kind, String name, @Nullable String spec) {
      this(kind, name, spec, null);
    }
  }

  /** The request's status, which the operator writes once. */
  public record Answer(List<Result> results) {}

  /**
   * What would happen to one object.
   *
   * @param id the id that an approval must name; empty if nothing would change
   * @param note any remarks besides the actions
   * @param error why the object could not be planned; empty if it was planned
   */
  public record Result(
      String kind,
      String name,
      String id,
      boolean needsApproval,
      List<PlannedAction> actions,
      String note,
      String error,
      List<Origin> origins) {
    public Result {
      origins = requireNonNullElse(origins, List.of());
    }
  }

  /** The value of a spec field, as JSON, and the layer that it came from, such as a Preset. */
  public record Origin(String field, String value, String from) {}

  /**
   * What would happen to one cloud resource.
   *
   * @param marks those of "loses data", "takes access away", "widens access" and "interrupts
   *     service" that may be true of it, in that order
   */
  public record PlannedAction(
      String verb,
      String resource,
      boolean losesData,
      List<PlannedField> fields,
      List<String> marks) {
    public PlannedAction {
      marks = requireNonNullElse(marks, losesData ? List.of("loses data") : List.of());
    }
  }

  /**
   * A value before and after, as JSON, or empty if it is not set. Secrets are masked.
   *
   * @param marks those of the action that this field is a cause of
   * @param lines for a policy or another document, how it changes, to be shown in place of the
   *     values
   */
  public record PlannedField(
      String field,
      String before,
      String after,
      boolean forcesReplacement,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> marks,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<PlannedLine> lines) {
    public PlannedField {
      marks = requireNonNullElse(marks, List.of());
      lines = requireNonNullElse(lines, List.of());
    }
  }

  /**
   * One line of how a document changes.
   *
   * @param sign + for what is added, - for what is removed, ~ for what changes; otherwise empty
   */
  public record PlannedLine(
      String sign, String text, @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> marks) {
    public PlannedLine {
      marks = requireNonNullElse(marks, List.of());
    }
  }
}
