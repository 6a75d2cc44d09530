package dev.chandler.core;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The content of a Ledger. Its JSON is a stored format: add to it, and migrate any other change.
 *
 * @param saved what blueprints asked to save
 * @param stored what steps keep for themselves, such as OpenTofu state
 * @param proven the result of the last pipeline run that reached the end; null if there is none, or
 *     its resources no longer exist
 * @param served whether any pipeline run has reached the end, so that pods may have stored data
 * @param inForce whether a pipeline run has reached the end with {@code basis}
 * @param earlier the previous basis, which stays in force while no part of {@code basis} has been
 *     applied
 * @param owner null until a reconcile has recorded the owner
 */
public record LedgerEntry(
    Map<String, String> saved,
    Map<String, String> stored,
    Map<String, StageRecord> stages,
    @Nullable Basis basis,
    @Nullable Proven proven,
    boolean served,
    @Nullable Password password,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inForce,
    @Nullable Basis earlier,
    @Nullable Owner owner) {

  static final LedgerEntry EMPTY =
      new LedgerEntry(Map.of(), Map.of(), Map.of(), null, null, false, null, false, null, null);

  /** Used in place of a stage's name, for values that are stored about the object as a whole. */
  static final String OBJECT = "object";

  /** Records that a stage's step was applied, and the fingerprint that the step had then. */
  public record StageRecord(String fingerprint, Outputs outputs, boolean proven) {}

  /**
   * The outputs and binding that were seen to work. Dependent objects and pods may rely on them.
   */
  public record Proven(Outputs outputs, @Nullable Binding binding) {}

  /**
   * The cluster and namespace that own the object's resources.
   *
   * @param cluster the id of the cluster that last changed the resources
   * @param claim the value for the resources' cluster tag; null if a remote store says which
   *     cluster owns the state
   * @param namespace the object's namespace in that cluster, if it is known
   */
  public record Owner(
      String cluster, @Nullable ClusterClaim claim, @Nullable Namespace namespace) {}

  /** Distinguishes a namespace from a later namespace with the same name. */
  public record Namespace(String uid, String created) {}

  /**
   * The inputs of a blueprint. They are kept so that the blueprint can be rebuilt after the object,
   * or an object that it referred to, has been deleted.
   *
   * @param references the outputs of each reference, keyed by {@link Reference#toString}
   */
  public record Basis(Outputs spec, Map<String, Outputs> references) {
    public static Basis of(Object spec, Map<Reference, Outputs> references) {
      // The second conversion drops the nulls inside a JSON tree, as storing the spec would.
      return new Basis(
          Outputs.of(Outputs.of(spec)),
          references.entrySet().stream()
              .collect(toMap(it -> it.getKey().toString(), Map.Entry::getValue)));
    }

    public Outputs outputsOf(Reference reference) {
      return requireNonNull(references.get(reference.toString()));
    }
  }

  /** Whether the last pipeline run reached the end, and nothing has been found wrong since. */
  public boolean isSettled(Blueprint blueprint) {
    return proven != null
        && earlier == null
        && blueprint.stages().stream().allMatch(stage -> isProven(stage.name()));
  }

  /** The basis that the cloud was last made to match. Empty while a change is partly applied. */
  public Optional<Basis> basisInForce() {
    return Optional.ofNullable(inForce ? basis : earlier);
  }

  /** What a stage's step has stored. */
  public Optional<String> stored(String stage, String name) {
    return Optional.ofNullable(stored.get(key(stage, name)));
  }

  /** A fact that has been {@linkplain Ledger#record recorded} about the object as a whole. */
  public Optional<String> recorded(LedgerFact fact) {
    return stored(OBJECT, fact.key());
  }

  /** What all stages have stored under this name. */
  public List<String> storedAnywhere(String name) {
    return List.copyOf(
        Maps.filterKeys(stored, key -> key.substring(key.indexOf('/') + 1).equals(name)).values());
  }

  /** The stages that have stored anything, including those that the blueprint no longer has. */
  public List<String> stagesWithStoredValues() {
    return stored.keySet().stream()
        .map(key -> key.substring(0, key.indexOf('/')))
        .distinct()
        .sorted()
        .toList();
  }

  /** The basis that is in force or, while a change is partly applied, the basis of that change. */
  public Optional<Basis> lastAppliedBasis() {
    return basisInForce().or(() -> Optional.ofNullable(basis));
  }

  /**
   * Whether the latest spec names this Account. The address does not say, since two Accounts may
   * lead to one cloud account.
   */
  public boolean belongsTo(String account) {
    return basis != null && basis.spec().text("account").equals(Optional.of(account));
  }

  private static String key(String stage, String name) {
    return stage + "/" + name;
  }

  /** Whether the object's resource was created outside Chandler and then adopted. */
  @JsonIgnore
  public boolean isAdopted() {
    return saved.containsKey(Outputs.ADOPTED)
        || (proven != null && proven.outputs().is(Outputs.ADOPTED));
  }

  /** Whether the object's own access has been {@linkplain Outputs#WITHDRAWN withdrawn}. */
  public boolean hasLostAccess() {
    return proven != null && proven.outputs().is(Outputs.WITHDRAWN);
  }

  /** Whether the object only {@linkplain LedgerFact#BOUND binds} another tool's resource. */
  @JsonIgnore
  public boolean isBound() {
    return recorded(LedgerFact.BOUND).isPresent();
  }

  /**
   * Whether deleting the object destroys its resources and their data, whatever its defaults. What
   * is retained for a rename keeps the mark, which counts again once the new object has it.
   */
  @JsonIgnore
  public boolean isThrowaway() {
    return recorded(LedgerFact.THROWAWAY).isPresent()
        && recorded(LedgerFact.RETAINED_AT).isEmpty()
        && !isAdopted()
        && !isBound();
  }

  LedgerEntry notThrowaway() {
    return withStored(OBJECT, LedgerFact.THROWAWAY.key(), null)
        .withStored(OBJECT, LedgerFact.EXPIRY_WARNING.key(), null);
  }

  /** Whether an approval has ever been used on the object. */
  public boolean hasSpentApproval() {
    return !storedAnywhere(Guard.SPENT).isEmpty();
  }

  public boolean isProven(String stage) {
    var record = stages.get(stage);
    return record != null && record.proven();
  }

  LedgerEntry withSaved(Map<String, String> more) {
    var all = new HashMap<>(more);
    all.putAll(saved);
    return new LedgerEntry(
        all, stored, stages, basis, proven, served, password, inForce, earlier, owner);
  }

  LedgerEntry withoutSaved(String name) {
    return new LedgerEntry(
        with(saved, name, null),
        stored,
        stages,
        basis,
        proven,
        served,
        password,
        inForce,
        earlier,
        owner);
  }

  LedgerEntry withPassword(Password next) {
    return new LedgerEntry(
        saved, stored, stages, basis, proven, served, next, inForce, earlier, owner);
  }

  LedgerEntry withOwner(Owner next) {
    return new LedgerEntry(
        saved, stored, stages, basis, proven, served, password, inForce, earlier, next);
  }

  LedgerEntry withBasis(Basis latest) {
    var applied = basisInForce().orElse(null);
    var same = latest.equals(applied);
    return new LedgerEntry(
        saved,
        stored,
        stages,
        latest,
        proven,
        served,
        password,
        same,
        same ? null : applied,
        owner);
  }

  /**
   * Drops the earlier basis. Once part of the latest basis is applied, maintaining the earlier
   * basis would undo that part.
   */
  LedgerEntry withoutEarlier() {
    return new LedgerEntry(
        saved, stored, stages, basis, proven, served, password, inForce, null, owner);
  }

  LedgerEntry withBasisInForce() {
    return new LedgerEntry(
        saved, stored, stages, basis, proven, served, password, true, null, owner);
  }

  LedgerEntry withStored(String stage, String name, @Nullable String value) {
    return new LedgerEntry(
        saved,
        with(stored, key(stage, name), value),
        stages,
        basis,
        proven,
        served,
        password,
        inForce,
        earlier,
        owner);
  }

  LedgerEntry withStage(String name, @Nullable StageRecord record) {
    return new LedgerEntry(
        saved,
        stored,
        with(stages, name, record),
        basis,
        proven,
        served,
        password,
        inForce,
        earlier,
        owner);
  }

  LedgerEntry withProven(Proven result) {
    return new LedgerEntry(
            saved, stored, stages, basis, result, true, password, inForce, earlier, owner)
        .withStored(OBJECT, LedgerFact.STATE_WAS_LOST.key(), null)
        .unbound();
  }

  /** Records what was seen to work, although no pipeline run has made it so. */
  LedgerEntry withObserved(Proven result) {
    return new LedgerEntry(
        saved, stored, stages, basis, result, served, password, inForce, earlier, owner);
  }

  LedgerEntry unbound() {
    return withStored(OBJECT, LedgerFact.BOUND.key(), null);
  }

  /** How many approvals have been used, in all stages. */
  public int approvalsUsed() {
    return forgottenApprovals()
        + storedAnywhere(Guard.SPENT).stream().mapToInt(Integer::parseInt).sum();
  }

  public int forgottenApprovals() {
    return recorded(LedgerFact.FORGOTTEN_APPROVALS).map(Integer::parseInt).orElse(0);
  }

  /**
   * The part of the entry that outlives a deletion. It keeps the counts of spent approvals, so that
   * an old approval cannot match a plan of a later object with the same name.
   */
  LedgerEntry tombstone() {
    return new LedgerEntry(
        Map.of(),
        Map.copyOf(
            Maps.filterKeys(
                stored,
                key ->
                    key.endsWith("/" + Guard.SPENT)
                        || key.endsWith("/" + LedgerFact.FORGOTTEN_APPROVALS.key()))),
        Map.of(),
        basis,
        null,
        false,
        null,
        false,
        null,
        null);
  }

  LedgerEntry unproven() {
    return new LedgerEntry(
        saved, stored, Map.of(), basis, null, served, password, false, null, owner);
  }

  private static <V> Map<String, V> with(Map<String, V> map, String key, @Nullable V value) {
    var copy = new HashMap<>(map);
    copy.compute(key, (_, _) -> value);
    return copy;
  }

  @Override
  public String toString() {
    return "LedgerEntry" + stages.keySet();
  }
}
