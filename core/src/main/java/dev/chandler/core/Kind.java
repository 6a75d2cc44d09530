package dev.chandler.core;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a spec into work. Every method that takes no {@link Tools} is pure. */
public interface Kind<S> {
  /**
   * The objects that must be Available first. Their outputs arrive in the {@link Context}, as does
   * a {@link Reading} of each that is not Chandler's.
   */
  List<Reference> references(S spec);

  /** Objects that its steps wait on, so that a change to one brings another pass. */
  default List<Reference> watched(String name, S spec) {
    return List.of();
  }

  /**
   * The objects of the cluster that stay for as long as it has anything to remove. The spec is as
   * written, with no Preset under it, and may have problems.
   */
  default List<Reference> holds(S spec) {
    return List.of();
  }

  /** For a kind that others may be planned against before it exists: the outputs to assume. */
  default Optional<Outputs> unbuilt() {
    return Optional.empty();
  }

  /** What a cloud name is unique in, besides the account, by a spec that is yet to be checked. */
  default String nameScope(JsonNode spec, String namespace) {
    return spec.path("region").asText();
  }

  /** Whether what was proven is not what the spec means, although it has the same cloud name. */
  default boolean isAnother(S spec, @Nullable String region, Outputs proven) {
    return false;
  }

  /** The defaults of a preset that comes with Chandler. */
  default Optional<JsonNode> builtInPreset(String name) {
    return Optional.empty();
  }

  /** What is wrong with the spec on its own, beyond what the CRD's schema can say. */
  List<Problem> problems(S spec);

  /** The same, for a kind whose rules depend on the object's name. */
  default List<Problem> problems(String name, S spec) {
    return problems(spec);
  }

  /** Empty if the object has no password. Otherwise one arrives in the {@link Context}. */
  default Optional<PasswordRules> passwordRules(S spec) {
    return Optional.empty();
  }

  /**
   * Why a user may not ask for a new password now, if that is so.
   *
   * @param ready the reason of the object's Ready condition
   */
  default Optional<String> refusesRotation(String name, S spec, String ready) {
    return Optional.empty();
  }

  /**
   * Whether it copes with a reference that is {@linkplain Outputs#WITHDRAWN withdrawn}. Taking
   * access away then never waits for a dependency.
   */
  default boolean grantsAccess() {
    return false;
  }

  /**
   * Whether pods may go on getting what was last proven, while this spec is not in force yet.
   *
   * @param grants what the Account grants the namespace now
   */
  default boolean stillServes(S spec, Outputs proven, Outputs grants) {
    return true;
  }

  /** Whether a spec has more than its Account, with these outputs, now grants the namespace. */
  default boolean exceeds(S spec, Outputs account) {
    return false;
  }

  /**
   * The fields that grant access. What leaves one of them is withdrawn at once, even while the rest
   * of the spec waits for a rollout or an approval.
   */
  default Set<String> accessFields() {
    return Set.of();
  }

  default PodKeys podKeys() {
    return PodKeys.NONE;
  }

  /**
   * An object's outputs as a dependent is to see them, if what they grant also rests on another
   * object.
   *
   * @param others the outputs of another object, as last proven
   */
  default Outputs shown(Outputs proven, Function<Reference, Optional<Outputs>> others) {
    return proven;
  }

  /** What a change of each field and override can do to data. */
  default DataRisks risks() {
    return DataRisks.NONE;
  }

  /**
   * The settings of the resource that this spec would adopt, as fields of a spec. Empty if there is
   * no such resource.
   */
  default Optional<JsonNode> observe(S spec, Context context, Tools tools) {
    return Optional.empty();
  }

  /** The fields that a removal takes from the latest spec, whether that was applied or not. */
  default Set<String> removalFields() {
    return Set.of();
  }

  /**
   * The work for a spec that has no problems.
   *
   * @throws Failure if the spec does not fit what it refers to
   */
  Blueprint blueprint(S spec, Context context);

  /**
   * The blueprint that the Ledger was last advanced with, if it ever was.
   *
   * @param edits fields of the spec that take the place of those recorded
   */
  default Optional<Blueprint> lastBlueprint(
      Ledger ledger, Class<S> specType, Outputs edits, Map<Reference, Outputs> fresher) {
    return Optional.ofNullable(ledger.entry().basis())
        .map(basis -> blueprint(basis, ledger, specType, edits, fresher));
  }

  /** The same, from any basis. */
  default Blueprint blueprint(
      Entry.Basis basis,
      Ledger ledger,
      Class<S> specType,
      Outputs edits,
      Map<Reference, Outputs> fresher) {
    var spec = basis.spec().plus(edits).as(specType);
    var references =
        Maps.toMap(
            references(spec),
            it -> requireNonNullElseGet(fresher.get(it), () -> basis.outputsOf(it)));
    return blueprint(spec, Context.of(ledger, 0, references));
  }

  /** Issues the short-lived files of a {@link Binding} that has a lease. */
  default Grant issue(Outputs lease, Tools tools) {
    throw new IllegalStateException(getClass().getSimpleName() + " makes no leases");
  }
}
