package dev.chandler.reconciler;

import dev.chandler.core.ClusterClaim;
import dev.chandler.core.Outputs;
import dev.chandler.core.Reference;
import dev.chandler.core.kind.RolledOutSettings;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.ProvidesAccount;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The revision of each Account and Preset that one referrer is given, which is chosen once. */
final class FollowedSettings {
  private final Kinds kinds;
  private final SeenObjects seen;
  private final Function<ObjectKey, Optional<ClusterClaim>> claims;
  private final Map<Reference, Outputs> given = new ConcurrentHashMap<>();

  private Optional<RevisionChoice> choice = Optional.empty();

  FollowedSettings(
      Kinds kinds, SeenObjects seen, Function<ObjectKey, Optional<ClusterClaim>> claims) {
    this.kinds = kinds;
    this.seen = seen;
    this.claims = claims;
  }

  void chooseBy(RevisionChoice revisions) {
    choice = Optional.of(revisions);
  }

  Map<Reference, Outputs> given() {
    return given;
  }

  /** The outputs that the referrer should use. During a rollout they may not be the newest. */
  Outputs of(ObjectKey key, Outputs newest) {
    if (!(kinds.get(key.kind()).logic() instanceof RolledOutSettings<?> settings)) {
      return newest;
    }
    var chosen =
        given.computeIfAbsent(
            new Reference(key.kind(), key.name()),
            _ ->
                choice
                    .map(it -> it.choose(seen.find(key).orElseThrow(), settings, newest))
                    .orElse(newest));
    return settings instanceof ProvidesAccount ? chosen.plus(namespaceSince(key)) : chosen;
  }

  /**
   * An output with the namespace's creation time. Resources older than that belong to an earlier
   * namespace of the same name. There is no such output if a takeover came after the namespace was
   * created.
   */
  private Outputs namespaceSince(ObjectKey account) {
    long takenAt = claims.apply(account).map(ClusterClaim::takenAt).orElse(0L);
    return seen.namespace()
        .map(it -> Instant.parse(it.created()).getEpochSecond())
        .filter(it -> it > takenAt)
        .map(it -> Outputs.of(Map.of("namespaceSince", it)))
        .orElse(Outputs.NONE);
  }
}
