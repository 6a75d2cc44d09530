package dev.chandler.reconciler;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import com.google.common.collect.Streams;
import dev.chandler.api.ChandlerObject;
import dev.chandler.api.CloudSpec;
import dev.chandler.api.DeletionPolicy;
import dev.chandler.api.ManagedSpec;
import dev.chandler.api.ReportableSpec;
import dev.chandler.api.SecretOptions;
import dev.chandler.core.Action;
import dev.chandler.core.Action.Difference;
import dev.chandler.core.Change;
import dev.chandler.core.Failure;
import dev.chandler.core.Impact;
import dev.chandler.core.Json;
import dev.chandler.core.LedgerEntry;
import dev.chandler.core.PasswordRules;
import dev.chandler.core.Reason;
import dev.chandler.core.Review;
import dev.chandler.manifests.ObjectKey;
import dev.chandler.manifests.SpecLayers;
import dev.chandler.reconciler.cluster.ClusterReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an edit of a spec does that no step plans, and that a reviewer must still see.
 *
 * @param live null if the object is new
 */
record SpecEffects<S>(
    ObjectKey key,
    SpecLayers<S> layers,
    @Nullable ChandlerObject<?> live,
    LedgerEntry entry,
    ClusterReader reader) {

  /** The change has no id, and needs no approval. */
  Change change() {
    var managed =
        ReportableSpec.reports(layers.spec())
            ? Stream.<Action>empty()
            : Stream.concat(ofDeletion(), ofPassword());
    return new Change(
        "", Streams.concat(SpecChange.to(layers, live).ofSharing(), ofSecret(), managed).toList());
  }

  private Stream<Action> ofDeletion() {
    var flags = new PermittedLosses(layers, entry).byOwnSpec();
    return action(
        PermittedLosses.RESOURCE, Impact.LOSES_DATA, Stream.concat(policy(), flags).toList());
  }

  /** The kinds that hold data are those that retain it by default. */
  private Stream<Difference> policy() {
    var before =
        live != null && live.getSpec() instanceof ManagedSpec spec
            ? Optional.of(spec.deletionPolicy().name())
            : entry.lastAppliedBasis().flatMap(it -> it.spec().text("deletionPolicy"));
    return before.equals(Optional.of(DeletionPolicy.Retain.name()))
            && deletes(layers.spec())
            && !deletes(Json.convert(Map.of(), layers.kind().specType()))
        ? Stream.of(difference("deletionPolicy", DeletionPolicy.Retain, DeletionPolicy.Delete))
        : Stream.empty();
  }

  private static boolean deletes(Object spec) {
    return spec instanceof ManagedSpec managed && managed.deletionPolicy() == DeletionPolicy.Delete;
  }

  /** A Secret or a key that is no longer published fails the pods that read it. */
  private Stream<Action> ofSecret() {
    if (live == null) {
      return Stream.empty();
    }
    var before = secretOf(live.getSpec());
    var after = secretOf(SpecLayers.withoutPreset(layers.kind(), layers.written()).spec());
    var gone = new ArrayList<Difference>();
    if (!after
        .secrets(key.kind(), key.name())
        .containsAll(before.secrets(key.kind(), key.name()))) {
      gone.add(difference("secret.name", before.name(), after.name()));
    } else if (before.name() != null
        && !after.keys().isEmpty()
        && (before.keys().isEmpty() || !after.keys().containsAll(before.keys()))) {
      gone.add(
          difference("secret.keys", before.keys().isEmpty() ? null : before.keys(), after.keys()));
    }
    for (var name : Sets.difference(before.template().keySet(), after.template().keySet())) {
      gone.add(difference("secret.template." + name, before.template().get(name), null));
    }
    return action("published Secret", Impact.INTERRUPTS_SERVICE, gone);
  }

  private static SecretOptions secretOf(Object spec) {
    return spec instanceof CloudSpec cloud
        ? requireNonNullElse(cloud.secret(), SecretOptions.NONE)
        : SecretOptions.NONE;
  }

  /** Where two passwords work while the pods roll, only other clients lose their access. */
  private Stream<Action> ofPassword() {
    var rules = layers.kind().passwordRules(layers.spec()).filter(this::suppliesAnother);
    var hidden = new Difference("password", Difference.MASK, Difference.MASK, false);
    return rules.stream()
        .flatMap(
            it ->
                action(
                    "supplied password",
                    it.grace() == null || it.withUsername()
                        ? Impact.INTERRUPTS_SERVICE
                        : Impact.TAKES_ACCESS_AWAY,
                    List.of(hidden)));
  }

  /** A Secret that does not exist yet may come with the same manifests, and hold any password. */
  private boolean suppliesAnother(PasswordRules rules) {
    var current = entry.password();
    if (current == null || !entry.served() || !(layers.spec() instanceof CloudSpec cloud)) {
      return false;
    }
    try {
      var given = new PasswordSources(key, cloud, rules, reader).supplied();
      return given.filter(it -> !it.isSameAs(current)).isPresent();
    } catch (Failure failure) {
      if (failure.reason() != Reason.WaitingForDependency) {
        throw failure;
      }
      return true;
    }
  }

  private static Difference difference(
      String field, @Nullable Object before, @Nullable Object after) {
    return new Difference(
        field,
        before == null ? "" : Json.write(before),
        after == null ? "" : Json.write(after),
        false);
  }

  private static Stream<Action> action(
      String resource, Impact impact, List<Difference> differences) {
    var details =
        differences.stream()
            .map(it -> new Review.Detail(it.field(), Set.of(impact), List.of()))
            .toList();
    var review = new Review(Set.of(), details);
    return differences.isEmpty()
        ? Stream.empty()
        : Stream.of(new Action(Action.Verb.UPDATE, resource, false, differences, review));
  }
}
