package dev.chandler.manifests;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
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
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The layers of one object's spec: the kind's built-in defaults, then its Preset's, then what was
 * written. The spec's {@code overrides} go over all three, in the stack.
 *
 * @param presetName the whole name; empty if there is no Preset
 * @param found what an adopted resource had, which wins over every default but those of a Preset
 *     that the spec itself names
 */
public record SpecLayers<S>(
    KindType<S, ?> kind, JsonNode written, String presetName, PresetSpec preset, JsonNode found) {
  public SpecLayers(KindType<S, ?> kind, JsonNode written, String presetName, PresetSpec preset) {
    this(kind, written, presetName, preset, MissingNode.getInstance());
  }

  /** Fields that say what an object is for, which a team may set unless the Preset does. */
  private static final Set<String> FREE =
      Set.of(
          "account",
          "preset",
          "name",
          "tags",
          "deletionPolicy",
          "adopt",
          "suspend",
          "secret",
          "serviceAccount",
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
          "databaseName",
          "lakehouse",
          "comment",
          "properties",
          "schemas",
          "grants",
          "username",
          "recipe",
          "inputs",
          "forceDestroy");

  public static <S> SpecLayers<S> withoutPreset(KindType<S, ?> kind, JsonNode written) {
    return new SpecLayers<>(kind, written, "", new PresetSpec(null, List.of("*"), null));
  }

  /** With the preset of this whole name that comes with Chandler, if there is one. */
  public static <S> Optional<SpecLayers<S>> withBuiltIn(
      KindType<S, ?> kind, JsonNode written, String name) {
    return builtInPreset(kind, name.substring(name.indexOf('.') + 1))
        .map(
            it ->
                new SpecLayers<>(
                    kind, written, name, new PresetSpec((ObjectNode) it, List.of(), null)));
  }

  static Optional<JsonNode> builtInPreset(KindType<?, ?> kind, String name) {
    return kind.logic() instanceof ManagedKind<?> managed
        ? managed.builtInPreset(name)
        : Optional.empty();
  }

  /** A spec over the Preset that was last applied with it, whatever that Preset says now. */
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
   * The whole name of the Preset that a spec is to use, if any.
   *
   * @param account empty while it is not known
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
    var under = written.hasNonNull("preset") ? merge(found, defaults()) : merge(defaults(), found);
    return Json.convert(merge(under, written), kind.specType());
  }

  public SpecLayers<S> adopting(JsonNode settings) {
    return new SpecLayers<>(kind, written, presetName, preset, settings);
  }

  /** With the settings that the Ledger says an adopted resource had, if there are any. */
  public SpecLayers<S> withAdoptedSettings(LedgerEntry entry) {
    return entry.recorded(LedgerFact.ADOPTED_WITH).map(Json::read).map(this::adopting).orElse(this);
  }

  /** What was written that the Preset does not allow. To repeat a default is no change. */
  public List<Problem> refusals() {
    // Objects of the cluster are the platform team's own.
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
                    && (given.containsKey(it.getKey()) || !covers(FREE, it.getKey())))
        .map(
            it ->
                new Problem(
                    "spec." + it.getKey(),
                    "Preset "
                        + presetName
                        + " does not allow it to be set; it allows "
                        + (preset.allow().isEmpty()
                            ? "nothing"
                            : String.join(", ", preset.allow()))))
        .toList();
  }

  /** Every value in force, and the layer that it came from. */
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
                            ? "adopted"
                            : given.containsKey(it.getKey()) ? "Preset " + presetName : "built-in"))
        .toList();
  }

  /** A Preset may itself start from one that comes with Chandler. */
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
          // In a chart's values a null says something.
          merged.set(
              key,
              under == null
                  ? value
                  : key.equals("values") ? Merge.deep(under, value) : merge(under, value));
        });
    return merged;
  }

  /** A list is one value, and so is an empty map such as {@code deadLetter: {}}. */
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
