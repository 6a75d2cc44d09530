package dev.chandler.aws;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.IdentitySpec;
import dev.chandler.api.KeyedSpec;
import dev.chandler.api.PasswordSpec;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Problem;
import dev.chandler.manifests.secret.SecretKeys;
import java.time.Duration;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with a spec, in the order that it is found. */
public final class SpecRules {
  private final List<Problem> found = new ArrayList<>();

  public SpecRules() {}

  /** Starts by checking the fields that every cloud kind has. */
  public SpecRules(CloudSpec spec, Overrides overrides, SecretKeys keys) {
    this(spec);
    found.addAll(overrides.problems(spec));
    found.addAll(keys.problems(spec));
    refuseIf(
        spec instanceof KeyedSpec keyed && keyed.kmsKey() != null && keyed.kmsKeyArn() != null,
        "spec.kmsKey",
        "cannot go with spec.kmsKeyArn; remove one");
  }

  /** For a kind that has no overrides, and whose Secret keys are not known from the spec alone. */
  public SpecRules(PlacedSpec spec) {
    found.addAll(Tags.problems(spec.tags()));
    refuseIf(
        spec.adopts() && spec.name() == null,
        "spec.adopt",
        "needs spec.name, which says what to adopt");
  }

  @CanIgnoreReturnValue
  public SpecRules refuse(String field, String message) {
    found.add(new Problem(field, message));
    return this;
  }

  @CanIgnoreReturnValue
  public SpecRules refuseIf(boolean wrong, String field, String message) {
    return wrong ? refuse(field, message) : this;
  }

  @CanIgnoreReturnValue
  public SpecRules refuseAll(List<Problem> problems) {
    found.addAll(problems);
    return this;
  }

  /** Checks the conditions of the statement at this field. */
  @CanIgnoreReturnValue
  public SpecRules checkConditions(String field, List<IdentitySpec.Condition> conditions) {
    return refuseIf(
        conditions.stream().map(it -> List.of(it.test(), it.key())).distinct().count()
            < conditions.size(),
        field + ".conditions",
        "IAM takes each test of a key once");
  }

  /** Refuses each item of a list that is not valid. */
  @CanIgnoreReturnValue
  public <T> SpecRules requireEach(
      String field, List<T> items, Predicate<T> isValid, String otherwise) {
    each(field, items, (at, item) -> refuseIf(!isValid.test(item), at, otherwise));
    return this;
  }

  /** Visits each item of a list with its path, such as {@code spec.cors[0]}. */
  public static <T> void each(String field, List<T> items, BiConsumer<String, T> check) {
    for (int i = 0; i < items.size(); i++) {
      check.accept(Problem.item(field, i), items.get(i));
    }
  }

  /**
   * Refuses {@code rotateEvery} for a supplied password, since Chandler does not write to the
   * user's Secret.
   */
  @CanIgnoreReturnValue
  public SpecRules checkRotation(PasswordSpec spec, @Nullable String passwordSecret) {
    return refuseIf(
        spec.rotateEvery() != null && passwordSecret != null,
        "spec.rotateEvery",
        "is for a generated password; to change a supplied one, edit its Secret");
  }

  /** Checks the window's length. ElastiCache needs at least 60 minutes, and RDS 30. */
  @CanIgnoreReturnValue
  public SpecRules checkMaintenanceWindow(@Nullable String window, int leastMinutes) {
    return refuseIf(
        window != null
            && Math.floorMod(
                    minute(window.substring(10)) - minute(window), Duration.ofDays(7).toMinutes())
                < leastMinutes,
        "spec.maintenanceWindow",
        "must last at least " + leastMinutes + " minutes");
  }

  private static long minute(String time) {
    return Duration.ofDays("montuewedthufrisatsun".indexOf(time.substring(0, 3)) / 3)
        .plusSeconds(LocalTime.parse(time.substring(4, 9)).toSecondOfDay())
        .toMinutes();
  }

  public List<Problem> problems() {
    return List.copyOf(found);
  }
}
