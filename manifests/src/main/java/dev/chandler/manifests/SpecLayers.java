package dev.chandler.manifests;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.chandler.api.AccountSpec;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.PlanRequest;
import dev.chandler.api.Preset;
import dev.chandler.api.PresetSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.LedgerFact;
import dev.chandler.core.Problem;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.document.Merge;
import dev.chandler.manifests.schema.FieldPath;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The layers of one object's spec: the kind's built-in defaults, then the Preset's defaults, then
 * what the user wrote. The spec's {@code overrides} are applied over all three, in the OpenTofu
 * stack.
 *
 * @param presetName the Preset's full name, such as {@code cache.small}; empty if there is no
 *     Preset
 * @param found the settings that an adopted resource had. They win over all defaults, except those
 *     of a Preset that the spec itself names.
 */
public record SpecLayers<S>(
    KindType<S, ?> kind, JsonNode written, String presetName, PresetSpec preset, JsonNode found) {

  /** The origin of a value that the resource had when it was adopted. */
  public static final String AS_ADOPTED = "adopted";

  public SpecLayers(KindType<S, ?> kind, JsonNode written, String presetName, PresetSpec preset) {
    this(kind, written, presetName, preset, MissingNode.getInstance());
  }

  /** Fields that say what an object is for. A team may set them, unless the Preset sets them. */
  private static final Set<String> FREE =
      Set.of(
          "account",
          "preset",
          "name",
          "tags",
          "deletionPolicy",
          "adopt",
          "suspend",
          "drift",
          "secret",
          "serviceAccount",
          "serviceAccounts",
          "trust",
          "subscriptions",
          "access",
          "policies",
          "statements",
          "roleArn",
          "kafkaCluster",
          "topics",
          "groups",
          "sharedWith",
          "passwordSecret",
          "replicaOf",
          "restore",
          "server",
          "serverSecret",
          "cloneOf",
          "extensions",
          "database",
          "level",
          "databaseName",
          "lakehouse",
          "comment",
          "properties",
          "schemas",
          "grants",
          "username",
          "recipe",
          "inputs",
          "inputsFrom",
          "stateSecret",
          "forceDestroy");

  /** Fields that set the same thing. A layer that has one hides the other in the layers below. */
  private static final Map<String, String> ALTERNATIVES =
      Map.of(
          "kmsKey", "kmsKeyArn",
          "kmsKeyArn", "kmsKey",
          "serviceAccount", "serviceAccounts",
          "serviceAccounts", "serviceAccount");

  public static <S> SpecLayers<S> withoutPreset(KindType<S, ?> kind, JsonNode written) {
    return new SpecLayers<>(kind, written, "", new PresetSpec(null, List.of("*"), Map.of(), null));
  }

  /** Layers a spec over the built-in preset with this full name, if there is one. */
  public static <S> Optional<SpecLayers<S>> withBuiltIn(
      KindType<S, ?> kind, JsonNode written, String name) {
    return builtInPreset(kind, name.substring(name.indexOf('.') + 1))
        .map(
            it ->
                new SpecLayers<>(
                    kind,
                    written,
                    name,
                    new PresetSpec((ObjectNode) it, List.of(), Map.of(), null)));
  }

  static Optional<JsonNode> builtInPreset(KindType<?, ?> kind, String name) {
    return kind.logic() instanceof ManagedKind<?> managed
        ? managed.builtInPreset(name)
        : Optional.empty();
  }

  /** Layers a spec over its Preset as that was last applied, whatever the Preset says now. */
  public static <S> SpecLayers<S> withAppliedPreset(
      KindType<S, ?> kind, JsonNode written, LedgerEntry entry) {
    var prefix = new Reference("Preset", "").toString();
    return entry.lastAppliedBasis().stream()
        .flatMap(it -> it.references().entrySet().stream())
        .filter(it -> it.getKey().startsWith(prefix))
        .findFirst()
        .map(
            it ->
                new SpecLayers<>(
                    kind,
                    written,
                    it.getKey().substring(prefix.length()),
                    it.getValue().as(PresetSpec.class)))
        .orElse(withoutPreset(kind, written));
  }

  /**
   * The full name of the Preset that a spec should use, if any.
   *
   * @param account empty while the Account is not known
   * @throws Failure if the Account does not allow the choice
   */
  static Optional<String> presetOf(String kind, ManagedSpec spec, Optional<AccountSpec> account) {
    var offered = account.map(it -> it.presets().get(kind)).orElse(null);
    var chosen = spec.preset() != null || offered == null ? spec.preset() : offered.fallback();
    if (offered != null && spec instanceof CloudSpec cloud) {
      var choices =
          Stream.concat(Stream.ofNullable(offered.fallback()), offered.allowed().stream())
              .distinct()
              .toList();
      if (chosen == null || !choices.contains(chosen)) {
        throw Failure.invalid(
            "spec.preset",
            "Account " + cloud.account() + " allows a " + kind + " only these: " + choices,
            "Name one of them.");
      }
    }
    return Optional.ofNullable(chosen).map(it -> Preset.nameOf(kind, it));
  }

  public S spec() {
    var under = written.hasNonNull("preset") ? cover(found, defaults()) : cover(defaults(), found);
    return Json.convert(cover(under, written), kind.specType());
  }

  private static JsonNode cover(JsonNode under, JsonNode over) {
    var hidden = Maps.filterKeys(ALTERNATIVES, over::hasNonNull).values();
    return merge(under.deepCopy() instanceof ObjectNode copy ? copy.remove(hidden) : under, over);
  }

  /**
   * The Preset's limits. They are not among the {@link #refusals}, since what runs may exceed them.
   */
  public FieldLimits<S> limits() {
    return new FieldLimits<>(kind, presetName, preset.limits());
  }

  /** The written fields that are outside their limits, for fields that are not a whole spec. */
  public List<Problem> writtenOutsideLimits() {
    var limits = limits();
    return limits.breaches(ActualSpec.of(kind, spec())).stream()
        .filter(it -> written.has(it.limited().root()))
        .map(it -> limits.refusal(it, List.of()))
        .toList();
  }

  public SpecLayers<S> adopting(JsonNode settings) {
    return new SpecLayers<>(kind, written, presetName, preset, settings);
  }

  /** These layers plus the settings that an adopted resource had, if the Ledger records any. */
  public SpecLayers<S> withAdoptedSettings(LedgerEntry entry) {
    return entry.recorded(LedgerFact.ADOPTED_WITH).map(Json::read).map(this::adopting).orElse(this);
  }

  /**
   * The written fields that the Preset does not allow to be set. Repeating a default value is
   * allowed.
   */
  public List<Problem> refusals() {
    // Cluster-scoped objects are the platform team's, so an empty allow list does not limit them.
    if (preset.allow().contains("*") || (preset.allow().isEmpty() && !kind.isCloud())) {
      return List.of();
    }
    var given = leaves(defaults());
    var base = leaves(Json.convert(Json.convert(defaults(), kind.specType()), JsonNode.class));
    return leaves(written).entrySet().stream()
        .filter(
            it ->
                !it.getValue().equals(base.get(it.getKey()))
                    && !covers(preset.allow(), it.getKey())
                    && !isLimited(it.getKey(), it.getValue())
                    && (given.containsKey(it.getKey())
                        || given.containsKey(ALTERNATIVES.getOrDefault(it.getKey(), ""))
                        || !covers(FREE, it.getKey())))
        .map(
            it ->
                new Problem(
                    "spec." + it.getKey(),
                    "Preset "
                        + presetName
                        + " does not let teams set it. Remove it"
                        + Optional.ofNullable(base.get(it.getKey()))
                            .map(value -> " to get " + value)
                            .orElse("")
                        + (settable().isEmpty()
                            ? ""
                            : ". Teams may set " + String.join(", ", settable()))))
        .toList();
  }

  private List<String> settable() {
    return Stream.concat(preset.allow().stream(), preset.limits().keySet().stream().sorted())
        .distinct()
        .toList();
  }

  /** A list is one value, so a limit on a field of its items lets teams set the whole list. */
  private boolean isLimited(String field, JsonNode value) {
    return preset.limits().keySet().stream()
        .map(FieldPath::new)
        .anyMatch(
            it ->
                new FieldPath(field).isWithin(it.text())
                    || (value.isContainerNode() && it.isWithin(field)));
  }

  /** Every effective value of the spec, and the layer that it came from. */
  public List<PlanRequest.Origin> origins() {
    var own = leaves(written);
    var adopted = leaves(found);
    var given = leaves(defaults());
    return leaves(Json.convert(spec(), JsonNode.class)).entrySet().stream()
        .map(
            it ->
                new PlanRequest.Origin(
                    it.getKey(),
                    it.getValue().toString(),
                    own.containsKey(it.getKey())
                        ? covers(Set.of("overrides"), it.getKey()) ? "overrides" : "spec"
                        : it.getValue().equals(adopted.get(it.getKey()))
                            ? AS_ADOPTED
                            : given.containsKey(it.getKey()) ? "Preset " + presetName : "built-in"))
        .toList();
  }

  /**
   * The Preset's defaults, merged over those of the built-in preset that it names, if it names one.
   */
  private JsonNode defaults() {
    JsonNode own = requireNonNullElse(preset.defaults(), JsonNodeFactory.instance.objectNode());
    return builtInPreset(kind, own.path("preset").asText()).map(it -> merge(it, own)).orElse(own);
  }

  private static boolean covers(Collection<String> fields, String path) {
    return fields.stream().anyMatch(it -> path.equals(it) || path.startsWith(it + "."));
  }

  private static JsonNode merge(JsonNode earlier, JsonNode later) {
    if (later.isNull() || later.isMissingNode()) {
      return earlier;
    }
    if (!(earlier.deepCopy() instanceof ObjectNode merged) || !later.isObject()) {
      return later;
    }
    later.forEachEntry(
        (key, value) -> {
          var under = merged.get(key);
          // Nulls are kept in a chart's values, where they remove a default.
          merged.set(
              key,
              under == null
                  ? value
                  : key.equals("values") ? Merge.deep(under, value) : merge(under, value));
        });
    return merged;
  }

  /**
   * The tree's values by path. A list counts as one value, and so does an empty map such as {@code
   * deadLetter: {}}.
   */
  private static SortedMap<String, JsonNode> leaves(JsonNode tree) {
    var leaves = new TreeMap<String, JsonNode>();
    tree.forEachEntry(
        (key, value) -> {
          if (value.isObject() && !value.isEmpty()) {
            leaves(value).forEach((path, leaf) -> leaves.put(key + "." + path, leaf));
          } else if (!value.isNull()) {
            leaves.put(key, value);
          }
        });
    return leaves;
  }
}
