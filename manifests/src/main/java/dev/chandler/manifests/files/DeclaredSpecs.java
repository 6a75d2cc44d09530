package dev.chandler.manifests.files;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.Annotations;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.PlacedSpec;
import dev.chandler.core.Failure;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Template;
import dev.chandler.core.kind.TemplateInstance;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.MoveIntent;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ReferenceResolver;
import dev.chandler.manifests.SpecLayers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The specs of a set of manifests, completed as far as the other manifests allow. */
final class DeclaredSpecs {
  private static final String NAME_LABEL = "kubernetes.io/metadata.name";

  private final Kinds kinds;
  private final String namespace;
  private final FileObjects objects;
  private final Map<ObjectKey, Manifest> declared = new HashMap<>();
  private final Map<Reference, Optional<Outputs>> templates = new HashMap<>();

  /** The namespace is that of the objects which name none. */
  DeclaredSpecs(Kinds kinds, String namespace, List<Manifest> manifests, FileObjects objects) {
    this.kinds = kinds;
    this.namespace = namespace;
    this.objects = objects;
    manifests.stream()
        .filter(it -> it.kindType().isPresent() || it.kind().equals("Namespace"))
        .forEach(it -> declared.putIfAbsent(keyOf(it), it));
  }

  ObjectKey keyOf(Manifest manifest) {
    var isNamespaced = manifest.kindType().filter(KindType::isCloud).isPresent();
    return new ObjectKey(
        manifest.kind(),
        isNamespaced ? manifest.namespace().orElse(namespace) : "",
        manifest.name());
  }

  /** The object from which this one says that it moves. */
  Optional<ObjectKey> formerKeyOf(Manifest manifest) {
    return MoveIntent.parse(
        manifest.tree().at("/metadata/annotations").path(Annotations.MOVED_FROM).asText(""),
        keyOf(manifest));
  }

  Optional<Manifest> find(ObjectKey key) {
    return Optional.ofNullable(declared.get(key));
  }

  Optional<AccountSpec> account(PlacedSpec spec) {
    return objects
        .spec(kinds.key(ReferenceResolver.accountOf(spec), ""))
        .map(AccountSpec.class::cast);
  }

  /**
   * Whether the manifests show that a selector selects a namespace, which may not be among them.
   */
  boolean surelySelects(NamespaceSelector selector, String name) {
    var keys =
        Stream.concat(
            selector.matchLabels().keySet().stream(),
            selector.matchExpressions().stream().map(NamespaceSelector.Requirement::key));
    return labelsOf(name)
        .map(selector::matches)
        .orElseGet(
            () ->
                keys.allMatch(it -> it.equals(NAME_LABEL) && !name.isEmpty())
                    && selector.matches(Map.of(NAME_LABEL, name)));
  }

  private Optional<Map<String, String>> labelsOf(String name) {
    return find(new ObjectKey("Namespace", "", name))
        .map(
            it -> {
              var labels = new HashMap<>(Map.of(NAME_LABEL, name));
              it.tree()
                  .at("/metadata/labels")
                  .forEachEntry((key, value) -> labels.putIfAbsent(key, value.asText()));
              return labels;
            });
  }

  <S> SpecLayers<S> layers(KindType<S, ?> kind, Manifest manifest) {
    return objects.resolver(_ -> {}).layers(kind, manifest.writtenSpec());
  }

  /** A referenced object's spec stands in for its outputs, which have sizes by the same names. */
  <S> ActualSpec<S> actual(KindType<S, ?> kind, Manifest manifest) {
    var spec = layers(kind, manifest).spec();
    var references = new HashMap<Reference, Outputs>();
    for (var reference : kind.references(spec, true)) {
      var key = kinds.key(reference, keyOf(manifest).namespace());
      objects
          .spec(key)
          .or(
              () ->
                  find(key)
                      .filter(_ -> key.kind().equals(kind.name()))
                      .flatMap(it -> specIfAllowed(kind, it)))
          .ifPresent(it -> references.put(reference, Outputs.of(it)));
    }
    if (kind.logic() instanceof TemplateInstance<S> instance) {
      references.compute(
          instance.template(spec),
          (template, _) ->
              templates
                  .computeIfAbsent(template, it -> declaredTemplate(kinds.get(it.kind()), it))
                  .or(() -> builtInTemplate(template, spec))
                  .orElse(null));
    }
    return ActualSpec.of(kind, spec, references, Outputs.NONE);
  }

  private <T> Optional<Outputs> declaredTemplate(KindType<T, ?> kind, Reference template) {
    return kind.logic() instanceof Template<T> logic
        ? objects
            .spec(kinds.key(template, ""))
            .map(kind.specType()::cast)
            .flatMap(logic::outputsWithoutCluster)
        : Optional.empty();
  }

  /** Unless the Account is known to have it on, the cluster may have an object of its name. */
  private Optional<Outputs> builtInTemplate(Reference template, Object spec) {
    return spec instanceof PlacedSpec placed
        ? account(placed)
            .filter(it -> it.recipes().contains(template.name()))
            .flatMap(_ -> objects.resolver(_ -> {}).builtIn(template))
        : Optional.empty();
  }

  /** Empty if the Account does not allow the manifest's Preset. */
  <S> Optional<ActualSpec<S>> actualIfAllowed(KindType<S, ?> kind, Manifest manifest) {
    return specIfAllowed(kind, manifest).map(_ -> actual(kind, manifest));
  }

  private <S> Optional<S> specIfAllowed(KindType<S, ?> kind, Manifest manifest) {
    try {
      return Optional.of(layers(kind, manifest).spec());
    } catch (Failure notAllowed) {
      return Optional.empty();
    }
  }
}
