package dev.chandler.manifests;

import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.Crds;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.StatusField;
import dev.chandler.core.Blueprint;
import dev.chandler.core.BlueprintContext;
import dev.chandler.core.Json;
import dev.chandler.core.Ledger;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.Outputs;
import dev.chandler.core.OverrideRules;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.AnswersRequests;
import dev.chandler.core.kind.GrantsAccess;
import dev.chandler.core.kind.HasAccessLists;
import dev.chandler.core.kind.HasPassword;
import dev.chandler.core.kind.Kind;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.core.kind.PinsObjects;
import dev.chandler.core.kind.Privileged;
import dev.chandler.core.kind.Sizing;
import dev.chandler.core.kind.StartsAsCopy;
import dev.chandler.core.kind.TemplateInstance;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Joins a kind's Kubernetes types to its logic. If the logic lacks an optional capability, the
 * method for that capability returns a neutral value, such as an empty list.
 */
public record KindType<S, R extends ChandlerObject<S>>(
    Class<R> objectType, Class<S> specType, Kind<S> logic) {
  private static final Map<Class<?>, ObjectNode> CRDS = new ConcurrentHashMap<>();

  public String name() {
    return objectType.getSimpleName();
  }

  public String plural() {
    return HasMetadata.getPlural(objectType);
  }

  /**
   * Whether the kind's objects live in a namespace and a cloud account, and can be bound to pods.
   */
  public boolean isCloud() {
    return CloudSpec.class.isAssignableFrom(specType);
  }

  /** Whether the kind's objects create something, and so have Presets and plans. */
  public boolean isManaged() {
    return logic instanceof ManagedKind;
  }

  public boolean isPrivileged() {
    return logic instanceof Privileged;
  }

  public boolean isMovable() {
    return logic instanceof Movable;
  }

  public boolean grantsAccess() {
    return logic instanceof GrantsAccess;
  }

  public boolean answersRequests() {
    return logic instanceof AnswersRequests;
  }

  public OverrideRules overrideRules() {
    return logic instanceof ManagedKind<S> it ? it.overrideRules() : OverrideRules.NONE;
  }

  public Sizing<S> sizing() {
    return logic instanceof ManagedKind<S> it ? it.sizing() : new Sizing<>() {};
  }

  public Set<String> accessFields() {
    return logic instanceof HasAccessLists<S> it ? it.accessFields() : Set.of();
  }

  public Optional<PasswordRules> passwordRules(S spec) {
    return logic instanceof HasPassword<S> it ? it.passwordRules(spec) : Optional.empty();
  }

  public Optional<String> rotationRefusal(String name, Object spec, String readyReason) {
    if (ReportableSpec.reports(spec)) {
      return Optional.of(
          "nothing was changed: " + name + " has spec.drift: Report. Set that to Repair first");
    }
    return logic instanceof HasPassword<S> it
        ? it.rotationRefusal(name, specType.cast(spec), readyReason)
        : Optional.empty();
  }

  public List<Reference> pinned(Object spec) {
    return logic instanceof PinsObjects<S> it ? it.pinned(specType.cast(spec)) : List.of();
  }

  /**
   * The objects that a spec needs.
   *
   * @param isNew whether the object has never worked, and so also needs what it is a copy of
   */
  public List<Reference> references(S spec, boolean isNew) {
    var original =
        isNew && logic instanceof StartsAsCopy<S> it
            ? it.original(spec)
            : Optional.<Reference>empty();
    return Stream.concat(logic.references(spec).stream(), original.stream()).distinct().toList();
  }

  /** The objects that a written spec refers to. An invalid spec refers to none. */
  public List<Reference> referencesIfValid(String name, Object spec) {
    var typed = specType.cast(spec);
    return logic.problems(name, typed).isEmpty() ? logic.references(typed) : List.of();
  }

  public Optional<Reference> template(Object spec) {
    return logic instanceof TemplateInstance<S> it
        ? Optional.of(it.template(specType.cast(spec)))
        : Optional.empty();
  }

  /** The names of the kind's own status fields. */
  public List<String> statusFields() {
    return Stream.of(objectType.getAnnotationsByType(StatusField.class))
        .map(StatusField::name)
        .toList();
  }

  /**
   * Checks a spec against its Preset's rules and the kind's own rules.
   *
   * @throws Failure listing the spec's problems
   */
  public void checkSpec(String name, SpecLayers<S> layers) {
    var problems = new ArrayList<>(layers.refusals());
    problems.addAll(logic.problems(name, layers.spec()));
    Problem.refuseAny(problems);
  }

  /** Rebuilds the blueprint from the Ledger's latest basis. Empty if the Ledger has no basis. */
  public Optional<Blueprint> lastBlueprint(Ledger ledger) {
    return Optional.ofNullable(ledger.entry().basis())
        .map(it -> blueprintFrom(it, ledger, Outputs.NONE, Map.of()));
  }

  /**
   * Rebuilds a blueprint from a recorded basis.
   *
   * @param edits fields of the spec that replace those in the basis
   * @param fresher outputs of references that replace those in the basis
   */
  public Blueprint blueprintFrom(
      LedgerEntry.Basis basis, Ledger ledger, Outputs edits, Map<Reference, Outputs> fresher) {
    var spec = basis.spec().plus(edits).as(specType);
    return logic.blueprint(spec, context(spec, basis, ledger, fresher));
  }

  /**
   * Builds the removal blueprint from the Ledger's latest basis, with replacements as in {@link
   * #blueprintFrom}. Empty if there is no basis, or the kind creates nothing.
   */
  public Optional<Blueprint> removalBlueprint(
      Ledger ledger, Outputs edits, Map<Reference, Outputs> fresher) {
    var basis = ledger.entry().basis();
    if (basis == null || !(logic instanceof ManagedKind<S> managed)) {
      return Optional.empty();
    }
    var spec = basis.spec().plus(edits).as(specType);
    return Optional.of(managed.removalBlueprint(spec, context(spec, basis, ledger, fresher)));
  }

  /**
   * Builds a context that reads references on demand, because the basis may lack a reference that a
   * removal does not need.
   */
  private BlueprintContext context(
      S spec, LedgerEntry.Basis basis, Ledger ledger, Map<Reference, Outputs> fresher) {
    return BlueprintContext.of(
        ledger,
        0,
        Maps.asMap(
            Set.copyOf(logic.references(spec)),
            it -> requireNonNullElseGet(fresher.get(it), () -> basis.outputsOf(it))));
  }

  /**
   * The schema of the spec, with the arguments of its {@code overrides}, which a CRD leaves open.
   */
  public ObjectNode specSchema() {
    var spec = schema().withObject("/properties/spec");
    if (spec.path("properties").has("overrides")) {
      spec.withObjectProperty("properties").set("overrides", Json.read(overrideRules().schema()));
    }
    return spec;
  }

  /** A copy of the CRD's schema for a whole object. */
  public ObjectNode schema() {
    return Crds.schemaIn(CRDS.computeIfAbsent(objectType, _ -> Crds.of(objectType))).deepCopy();
  }
}
