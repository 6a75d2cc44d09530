package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Asks the operator to drop the record of a retained resource, or to destroy that resource. */
@Group(Api.GROUP)
@Version(Api.VERSION)
@JsonClassDescription(
    "Asks for a retained record to be forgotten or purged. chandler forget and chandler purge make one, and it is removed soon after it has been answered.")
public final class CleanupRequest extends CustomResource<CleanupRequest.Spec, CleanupRequest.Answer>
    implements Namespaced {
  public static final String PLURAL = "cleanuprequests";

  @Override
  @Required
  public Spec getSpec() {
    return super.getSpec();
  }

  /** Whether the operator has given its last answer. */
  public boolean hasEnded() {
    return getStatus() != null && getStatus().outcome() != Outcome.Working;
  }

  /** What to do with the record. */
  public enum Operation {
    Forget,
    Purge
  }

  /** The record, and what to do with it. */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  public record Spec(
      @Required @JsonPropertyDescription("Forget leaves the resource, and Purge destroys it.")
          Operation operation,
      @Required @Size(max = 63) @JsonPropertyDescription("The deleted object's kind.") String kind,
      @Required
          @Pattern(Api.OBJECT_NAME)
          @Size(max = Api.MAX_NAME_LENGTH)
          @JsonPropertyDescription("The deleted object's name.")
          String name,
      @Size(max = 63)
          @JsonPropertyDescription(
              "The deleted object's namespace. Only a request in Chandler's own namespace may set it. Default: the request's.")
          @Nullable String inNamespace,
      @Size(max = 12)
          @JsonPropertyDescription("The AWS account, if the name has records in several.")
          @Nullable String accountId,
      @Size(max = 10)
          @JsonPropertyDescription(
              "Fields such as forceDestroy, in place of those of the object's last spec.")
          Map<String, Boolean> fields,
      @Size(max = 64)
          @JsonPropertyDescription(
              "The id of the plan that is approved. Setting it needs the RBAC verb approve.")
          @Nullable String approve) {
    public Spec {
      fields = requireNonNullElse(fields, Map.of());
    }
  }

  /** How far a request has come. */
  public enum Outcome {
    Working,
    AwaitingApproval,
    Refused,
    Done
  }

  /**
   * The request's status.
   *
   * @param planId the id that a further request must approve; empty if there is none
   */
  public record Answer(
      Outcome outcome, String message, String planId, List<PlanRequest.PlannedAction> actions) {
    public Answer {
      actions = requireNonNullElse(actions, List.of());
    }

    public Answer(Outcome outcome, String message) {
      this(outcome, message, "", List.of());
    }
  }
}
