package dev.chandler.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The status of every kind. It holds nothing secret. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
@JsonIgnoreProperties(ignoreUnknown = true)
public record Status(
    @JsonPropertyDescription("The generation of the spec that this status speaks of.")
        @Nullable Long observedGeneration,
    @JsonPropertyDescription(
            "Ready, Reconciling and Stalled follow kstatus. Available means proven once and still there; pods wait for it.")
        List<Condition> conditions,
    @JsonPropertyDescription("The name in the cloud.") @Nullable String name,
    @JsonPropertyDescription("The AWS region.") @Nullable String region,
    @JsonPropertyDescription("The id of the AWS account.") @Nullable String accountId,
    @JsonPropertyDescription("The Secret that pods are given, as servicebinding.io expects it.")
        @Nullable SecretName binding,
    @JsonPropertyDescription("The stages of the work, in order.") List<StageStatus> stages,
    @JsonPropertyDescription("The plan that is being held back, if any.") @Nullable HeldPlan plan,
    @JsonPropertyDescription(
            "The last value of the annotation chandler.dev/reconcile that has been acted on.")
        @Nullable String lastHandledReconcile) {
  public static final String READY = "Ready";
  public static final String RECONCILING = "Reconciling";
  public static final String STALLED = "Stalled";
  public static final String AVAILABLE = "Available";

  public static final Status NONE =
      new Status(null, List.of(), null, null, null, null, List.of(), null, null);

  public Status {
    conditions = requireNonNullElse(conditions, List.of());
    stages = requireNonNullElse(stages, List.of());
  }

  public Optional<Condition> condition(String type) {
    return conditions.stream().filter(each -> each.type().equals(type)).findFirst();
  }

  public boolean is(String conditionType) {
    return condition(conditionType).filter(each -> each.status().equals("True")).isPresent();
  }

  /** One aspect of an object's state. */
  public record Condition(
      @JsonPropertyDescription("Ready, Reconciling, Stalled or Available.") String type,
      @JsonPropertyDescription("True or False.") String status,
      @JsonPropertyDescription("One word from a fixed list.") String reason,
      @JsonPropertyDescription("What is happening, or what is wrong and how to mend it.")
          String message,
      @JsonPropertyDescription("When the status last changed, in RFC 3339.")
          String lastTransitionTime,
      @JsonPropertyDescription("The generation of the spec that the condition speaks of.")
          long observedGeneration) {}

  /** A Secret in the object's namespace. */
  public record SecretName(@JsonPropertyDescription("The Secret's name.") String name) {}

  /** How far one stage has come. */
  public record StageStatus(
      @JsonPropertyDescription("The stage's name.") String name,
      @JsonPropertyDescription("Whether its effect has been seen to work.") boolean done) {}

  /** A plan that has not been applied. */
  public record HeldPlan(
      @JsonPropertyDescription("Names exactly this plan.") String id,
      @JsonPropertyDescription("What it would do.") String summary) {}
}
