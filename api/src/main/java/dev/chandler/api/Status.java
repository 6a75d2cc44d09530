package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The status of an object. It holds nothing secret.
 *
 * @param fields the kind's own {@linkplain StatusField fields}, which are serialized at the top
 *     level of the status, beside the shared fields
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Status(
    @JsonPropertyDescription("The generation of the spec that this status describes.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "Ready, Reconciling and Stalled follow kstatus. Available means that the resource has been seen to work and still exists. Pods wait for Available.")
        List<Condition> conditions,
    @JsonPropertyDescription(
            "The resource's name in the cloud. For an Addon, this is its namespace and release.")
        @Nullable String name,
    @JsonPropertyDescription("The AWS region.") @Nullable String region,
    @JsonPropertyDescription("The id of the AWS account.") @Nullable String accountId,
    @JsonPropertyDescription("The Secret that pods are given, as servicebinding.io expects it.")
        @Nullable SecretName binding,
    @JsonPropertyDescription("The stages of the work, in order.") List<StageStatus> stages,
    @JsonPropertyDescription("The plan that is being held back, if any.") @Nullable HeldPlan plan,
    @JsonPropertyDescription(
            "With spec.drift: Report, how the cloud differed from the spec at the last check.")
        List<String> differences,
    @JsonPropertyDescription(
            "How many approvals the object has used. It stops an old approval from working again if the state is restored from a backup.")
        @Nullable Integer approvalsUsed,
    @JsonPropertyDescription(
            "The last value of the annotation chandler.dev/reconcile that has been acted on.")
        @Nullable String lastHandledReconcile,
    @JsonPropertyDescription("The password in the Secret, if there is one.")
        @Nullable PasswordStatus password,
    @JsonPropertyDescription(
            "Which revision of its Account and of its Preset the object has, and which it is to get.")
        Map<String, Revisions> follows,
    @JsonPropertyDescription("The ARNs of the AWS resources that are in its state.")
        List<String> resources,
    @JsonPropertyDescription(
            "The names that it has moved from, as namespace/name, with the oldest first.")
        List<String> formerNames,
    @JsonPropertyDescription("The Buckets, Queues, Topics and Resources that it is linked to.")
        List<String> uses,
    @JsonPropertyDescription(
            "The objects that are linked to it, in any namespace. One that was deleted and has kept its link is marked as retained.")
        List<String> usedBy,
    @JsonPropertyDescription(
            "Changes when it asks something else of the objects that it uses, or answers one that uses it.")
        @Nullable String linksRevision,
    @JsonPropertyDescription(
            "What was done for its latest change, repair or deletion, with times. chandler logs shows it.")
        List<String> lastRun,
    @JsonPropertyDescription(
            "Present if the object is throwaway: deleting it, or its namespace, destroys its resources and their data.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable Throwaway throwaway,
    @JsonAnyGetter @JsonAnySetter Map<String, Object> fields) {
  public static final String REVISION = "revision";
  public static final String TARGET_REVISION = "targetRevision";
  public static final String FAILED_REVISION = "failedRevision";

  /** What follows the name of a retained user in {@link #usedBy}. */
  public static final String RETAINED = " (retained)";

  /** The first sentence of a Ready object's message, if that has notes. */
  public static final String BEFORE_NOTES = "Is ready";

  public static final String READY = "Ready";
  public static final String RECONCILING = "Reconciling";
  public static final String STALLED = "Stalled";
  public static final String AVAILABLE = "Available";

  public static final Status NONE =
      new Status(
          null, List.of(), null, null, null, null, List.of(), null, List.of(), null, null, null,
          Map.of(), List.of(), List.of(), List.of(), List.of(), null, List.of(), null, Map.of());

  public Status {
    fields = requireNonNullElse(fields, Map.of());
    follows = requireNonNullElse(follows, Map.of());
    resources = requireNonNullElse(resources, List.of());
    differences = requireNonNullElse(differences, List.of());
    formerNames = requireNonNullElse(formerNames, List.of());
    uses = requireNonNullElse(uses, List.of());
    usedBy = requireNonNullElse(usedBy, List.of());
    lastRun = requireNonNullElse(lastRun, List.of());
    conditions = requireNonNullElse(conditions, List.of());
    stages = requireNonNullElse(stages, List.of());
  }

  /** One of the kind's own fields, if it is set. */
  public Optional<String> field(String name) {
    return fields.get(name) instanceof String text ? Optional.of(text) : Optional.empty();
  }

  public Optional<Condition> condition(String type) {
    return conditions.stream().filter(each -> each.type().equals(type)).findFirst();
  }

  public boolean is(String conditionType) {
    return condition(conditionType).filter(each -> each.status().equals("True")).isPresent();
  }

  /** What a Ready object's message says besides that it is ready. Empty if it says nothing. */
  public String notes() {
    return condition(READY)
        .map(Condition::message)
        .filter(it -> it.startsWith(BEFORE_NOTES + ". "))
        .map(it -> it.substring(BEFORE_NOTES.length() + 2))
        .orElse("");
  }

  public boolean hasReason(String reason) {
    return condition(READY).filter(it -> it.reason().equals(reason)).isPresent();
  }

  /** One aspect of an object's state. */
  public record Condition(
      @JsonPropertyDescription("Ready, Reconciling, Stalled or Available.") String type,
      @JsonPropertyDescription("True or False.") String status,
      @JsonPropertyDescription("One word from a fixed list.") String reason,
      @JsonPropertyDescription("What is happening, or what is wrong and how to fix it.")
          String message,
      @JsonPropertyDescription("When the status last changed, in RFC 3339.")
          String lastTransitionTime,
      @JsonPropertyDescription("The generation of the spec that the condition describes.")
          long observedGeneration) {}

  /**
   * An object's progress through the revisions of an Account, a Preset or a Recipe that it uses.
   */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Revisions(
      @JsonPropertyDescription("The revision that was last seen to work.") @Nullable String applied,
      @JsonPropertyDescription("The revision that the object is to have.") @Nullable String target,
      @JsonPropertyDescription("A revision that failed for this object.") @Nullable String failed) {
    public static final Revisions NONE = new Revisions(null, null, null);
  }

  /** A Secret in the object's namespace. */
  public record SecretName(@JsonPropertyDescription("The Secret's name.") String name) {}

  /** How far one stage has come. */
  public record StageStatus(
      @JsonPropertyDescription("The stage's name.") String name,
      @JsonPropertyDescription("Whether its effect has been seen to work.") boolean done) {}

  /** A plan that has not been applied. */
  public record HeldPlan(
      @JsonPropertyDescription("The id with which to approve this plan, and no other.") String id,
      @JsonPropertyDescription("What the plan would do.") String summary) {}

  /** What the status says of a throwaway object. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  public record Throwaway(
      @JsonPropertyDescription("When its Account's ttl will delete it, in RFC 3339.")
          @Nullable String deletedAt) {
    public static final String NOTE =
        "It is throwaway: deleting it or its namespace destroys its data, and leaves no snapshot";

    public String describe() {
      return deletedAt == null ? "throwaway" : "throwaway, until " + deletedAt;
    }
  }

  /** Which password is in use. */
  public record PasswordStatus(
      @JsonPropertyDescription("Counts the passwords that the object has had.") int version,
      @JsonPropertyDescription("When it was chosen, in RFC 3339.") String since) {}
}
