package dev.chandler.manifests.files;

import dev.chandler.api.NamespaceSelector;
import dev.chandler.core.ObjectSnapshot;
import dev.chandler.core.Outputs;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ObjectSource;
import dev.chandler.manifests.ReferenceResolver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The objects in a set of manifests, for a resolver that has no cluster. */
public final class FileObjects implements ObjectSource {
  private final Kinds kinds;
  private final Map<ObjectKey, Object> specs;
  private final Consumer<String> absentPreset;

  private FileObjects(Kinds kinds, Map<ObjectKey, Object> specs, Consumer<String> absentPreset) {
    this.kinds = kinds;
    this.specs = specs;
    this.absentPreset = absentPreset;
  }

  /**
   * Collects the cluster-scoped objects of the manifests. Invalid objects are left out, so that
   * other objects do not build on them.
   */
  public static FileObjects of(Kinds kinds, List<Manifest> manifests) {
    var objects = new FileObjects(kinds, new HashMap<>(), _ -> {});
    for (var manifest : manifests) {
      var type = manifest.kindType().filter(it -> !it.isCloud()).orElse(null);
      var check = new ManifestCheck(kinds, manifest);
      if (type != null
          && (type.isManaged()
              ? check.fitsSchema(type)
              : check.errors(objects, List.of()).isEmpty())) {
        objects.specs.put(new ObjectKey(type.name(), "", manifest.name()), manifest.spec(type));
      }
    }
    return objects;
  }

  /**
   * The same objects, with a listener that gets the name of each Preset that is asked for but is
   * not in the files.
   */
  public FileObjects reportingAbsentPresets(Consumer<String> listener) {
    return new FileObjects(kinds, specs, listener);
  }

  /** A resolver that can find Presets and cycles, but cannot resolve outputs. */
  public ReferenceResolver resolver(Consumer<String> absentPresets) {
    return new ReferenceResolver(
        kinds, "", reportingAbsentPresets(absentPresets), _ -> Optional.empty());
  }

  @Override
  public Optional<Object> spec(ObjectKey key) {
    return Optional.ofNullable(specs.get(key));
  }

  /** Assumes that every selector matches, because only a cluster knows a namespace's labels. */
  @Override
  public Optional<Predicate<@Nullable NamespaceSelector>> selection() {
    return Optional.of(_ -> true);
  }

  @Override
  public Optional<Outputs> proven(ObjectKey key) {
    return Optional.empty();
  }

  @Override
  public Outputs followed(ObjectKey key, Outputs newest) {
    return newest;
  }

  @Override
  public Optional<Outputs> olderRevision(ObjectKey account) {
    return Optional.empty();
  }

  @Override
  public Optional<Outputs> preset(ObjectKey key) {
    if (!specs.containsKey(key)) {
      absentPreset.accept(key.name());
    }
    return spec(key).map(Outputs::of);
  }

  @Override
  public ObjectSnapshot snapshot(ObjectKey key) {
    return ObjectSnapshot.ABSENT;
  }
}
