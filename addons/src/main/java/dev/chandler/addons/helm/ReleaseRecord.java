package dev.chandler.addons.helm;

import dev.chandler.addons.kubernetes.DataLoss;
import dev.chandler.addons.kubernetes.ObjectId;
import dev.chandler.core.Json;
import dev.chandler.core.StepContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The facts about a release that are kept in the Ledger, because neither the spec nor Helm's
 * records can supply them.
 */
record ReleaseRecord(StepContext context) {
  private static final String PLACE = "place";
  private static final String SECRETS = "secrets";
  private static final String VOLUMES = "volumes";
  private static final String STRAYS = "strays";
  private static final String UNFINISHED_HOOKS = "unfinishedHooks";

  /**
   * The post-delete hooks of an uninstall that is not known to have succeeded.
   *
   * @param error empty if Helm was not seen to end
   */
  record UnfinishedHooks(List<String> names, String error) {}

  /**
   * Returns where the release was installed. The spec may say otherwise, after an edit that was
   * refused.
   */
  Optional<ReleaseId> place() {
    return stored(PLACE).map(it -> Json.read(it, ReleaseId.class));
  }

  /**
   * Returns the secret strings that the release's objects may contain, even if the values no longer
   * do.
   */
  List<String> secrets() {
    return list(SECRETS);
  }

  /**
   * Whether this object held data of the release. Helm's records cannot tell, because they are
   * deleted along with their namespace.
   */
  boolean hadVolume(ObjectId id) {
    return list(VOLUMES).contains(id.key());
  }

  /**
   * Returns the objects that a rollback has spared. They still belong to the release, although no
   * revision lists them.
   */
  ReleaseManifest strays() {
    return ReleaseManifest.of(
        list(STRAYS).stream().map(it -> Json.read(it, ObjectId.class).blank()).toList());
  }

  void addStrays(List<ObjectId> more) {
    store(STRAYS, Stream.concat(list(STRAYS).stream(), more.stream().map(Json::write)));
  }

  Optional<UnfinishedHooks> unfinishedHooks() {
    return stored(UNFINISHED_HOOKS).map(it -> Json.read(it, UnfinishedHooks.class));
  }

  /** An empty list drops the record. */
  void setUnfinishedHooks(List<ObjectId> hooks, String error) {
    var names = hooks.stream().map(ObjectId::toString).toList();
    context.store(
        UNFINISHED_HOOKS, names.isEmpty() ? null : Json.write(new UnfinishedHooks(names, error)));
  }

  /** Records the release's location and secrets. Call this before any of its objects is written. */
  void begin(Release release) {
    context.store(UNFINISHED_HOOKS, null);
    context.store(PLACE, Json.write(release.place()));
    store(SECRETS, Stream.concat(secrets().stream(), release.secrets().present().stream()));
  }

  /** Updates the record once the release's objects match this manifest. */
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
    Stream.of(UNFINISHED_HOOKS, SECRETS, VOLUMES, STRAYS, PLACE)
        .forEach(it -> context.store(it, null));
  }

  /** Reads from the release stage's entry by name, because other stages read this record too. */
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
