package dev.chandler.kinds.helm;

import dev.chandler.core.Job;
import dev.chandler.core.Json;
import dev.chandler.kinds.kubernetes.Losses;
import dev.chandler.kinds.kubernetes.ObjectId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the Ledger keeps of a release, since neither the spec nor Helm's records can tell it. */
record Notes(Job job) {
  private static final String PLACE = "place";
  private static final String SECRETS = "secrets";
  private static final String VOLUMES = "volumes";
  private static final String STRAYS = "strays";

  /** Where it was installed, which a later spec that was refused may not say. */
  Optional<Place> place() {
    return stored(PLACE).map(it -> Json.read(it, Place.class));
  }

  /** Those that its objects may hold, even if they have left the values. */
  List<String> secrets() {
    return list(SECRETS);
  }

  /** Whether this held data of the release's. Helm's records go with their namespace. */
  boolean hadVolume(ObjectId id) {
    return list(VOLUMES).contains(id.key());
  }

  /** What a rollback has spared, and is still the release's although no revision lists it. */
  Manifest strays() {
    return Manifest.of(
        list(STRAYS).stream().map(it -> Json.read(it, ObjectId.class).blank()).toList());
  }

  void addStrays(List<ObjectId> more) {
    store(STRAYS, Stream.concat(list(STRAYS).stream(), more.stream().map(Json::write)));
  }

  /** Before anything of it is written. */
  void begin(Release release) {
    job.store(PLACE, Json.write(release.place()));
    store(SECRETS, Stream.concat(secrets().stream(), release.secrets().present().stream()));
  }

  /** Once its objects are those of this manifest. */
  void settle(Release release, Manifest inForce) {
    if (!release.flags().reusesValues()) {
      store(SECRETS, release.secrets().present().stream());
    }
    store(
        VOLUMES,
        inForce.objects().stream().filter(Losses::isVolume).map(it -> ObjectId.of(it).key()));
    job.store(STRAYS, null);
  }

  void clear() {
    Stream.of(SECRETS, VOLUMES, STRAYS, PLACE).forEach(it -> job.store(it, null));
  }

  /** Other stages read them too. */
  private Optional<String> stored(String name) {
    return job.ledger().entry().stored(ReleaseStep.STAGE, name);
  }

  private List<String> list(String name) {
    return List.of(Json.read(stored(name).orElse("[]"), String[].class));
  }

  private void store(String name, Stream<String> texts) {
    var list = texts.distinct().sorted().toList();
    job.store(name, list.isEmpty() ? null : Json.write(list));
  }
}
