package dev.chandler.aws.database;

import static java.util.Objects.requireNonNullElse;

import dev.chandler.api.DatabaseSpec;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** A server's storage never shrinks, and a replica or a copy has at least that of its source. */
record DatabaseSizing() implements Sizing<DatabaseSpec> {
  /** The output with the storage that the server has, which AWS or a snapshot may have raised. */
  static final String ALLOCATED = "allocatedGiB";

  private static final String STORAGE = "storageGiB";
  private static final String MAX_STORAGE = "maxStorageGiB";
  private static final long USUAL_MAX_GIB = 4096;

  @Override
  public Map<String, Object> actualFields(
      DatabaseSpec spec, Map<Reference, Outputs> references, Outputs proven) {
    var source = outputsOf(Optional.ofNullable(spec.replicaOf()), references);
    var original =
        outputsOf(Optional.ofNullable(spec.restore()).map(DatabaseSpec.Restore::from), references);
    var fields = new HashMap<String, Object>();
    for (var field : List.of("engine", "engineVersion", "encrypted")) {
      Optional.ofNullable(source.values().get(field)).ifPresent(it -> fields.put(field, it));
    }
    int storage =
        IntStream.of(storageOf(source), storageOf(original), number(proven, ALLOCATED))
            .reduce(spec.storageGiB(), Math::max);
    fields.put(STORAGE, storage);
    fields.put(
        MAX_STORAGE,
        Math.max(storage, requireNonNullElse(spec.maxStorageGiB(), number(source, MAX_STORAGE))));
    var region = ActualSpec.regionOf(spec, references, proven).orElse("");
    fields.put(
        "instanceClass",
        requireNonNullElse(spec.instanceClass(), DatabaseStack.DEFAULT_CLASS.in(region)));
    return fields;
  }

  private static Outputs outputsOf(Optional<String> name, Map<Reference, Outputs> references) {
    return name.map(it -> references.get(new Reference("Database", it))).orElse(Outputs.NONE);
  }

  private static int storageOf(Outputs server) {
    return Math.max(number(server, STORAGE), number(server, ALLOCATED));
  }

  private static int number(Outputs outputs, String name) {
    return outputs.text(name).map(Integer::parseInt).orElse(0);
  }

  @Override
  public Map<String, String> ceilings() {
    return Map.of(STORAGE, MAX_STORAGE);
  }

  /** Storage counts as the most that it may grow to, since AWS asks nobody before it does. */
  @Override
  public List<Amount> amounts(DatabaseSpec spec) {
    int most = requireNonNullElse(spec.maxStorageGiB(), spec.storageGiB());
    var fields =
        most > spec.storageGiB() ? List.of(MAX_STORAGE, STORAGE) : List.of(STORAGE, MAX_STORAGE);
    return List.of(new Amount(STORAGE, most, fields, USUAL_MAX_GIB, spec.replicaOf()));
  }
}
