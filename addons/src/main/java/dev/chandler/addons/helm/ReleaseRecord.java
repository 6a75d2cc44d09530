package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the Ledger keeps of a release, since neither the spec nor Helm's records can tell it. */
record ReleaseRecord(StepContext context) {
  private static final String PLACE = "place";
  private static final String SECRETS = "secrets";
  private static final String VOLUMES = "volumes";
  private static final String STRAYS = "strays";

  /** Where it was installed, which a later spec that was refused may not say. */
  Optional<ReleaseId> place() {
    return stored(PLACE).map(it -> Json.read(it, ReleaseId.class));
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
  ReleaseManifest strays() {
    return ReleaseManifest.of(
        list(STRAYS).stream().map(it -> Json.read(it, ObjectId.class).blank()).toList());
  }

  void addStrays(List<ObjectId> more) {
    store(STRAYS, Stream.concat(list(STRAYS).stream(), more.stream().map(Json::write)));
  }

  /** Before anything of it is written. */
  void begin(Release release) {
    context.store(PLACE, Json.write(release.place()));
    store(SECRETS, Stream.concat(secrets().stream(), release.secrets().present().stream()));
  }

  /** Once its objects are those of this manifest. */
  void settle(Release release, ReleaseManifest inForce) {
    if (!release.flags().reusesValues()) {
      store(SECRETS, release.secrets().present().stream());
    }
    store(
        VOLUMES,
        inForce.objects().stream().filter(DataLoss::isVolume).map(it -> ObjectId.of(it).key()));
    context.store(STRAYS, null);
  }

  void clear() {
    Stream.of(SECRETS, VOLUMES, STRAYS, PLACE).forEach(it -> context.store(it, null));
  }

  /** Other stages read them too. */
  private Optional<String> stored(String name) {
    return context.ledger().entry().stored(ReleaseStep.STAGE, name);
  }

  private List<String> list(String name) {
    return List.of(Json.read(stored(name).orElse("[]"), String[].class));
  }

  private void store(String name, Stream<String> texts) {
    var list = texts.distinct().sorted().toList();
    context.store(name, list.isEmpty() ? null : Json.write(list));
  }
}
