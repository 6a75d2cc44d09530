package dev.chandler.cli.exercise;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import dev.chandler.api.Account;
import dev.chandler.api.Preset;
import dev.chandler.core.Json;
import dev.chandler.core.kind.ManagedKind;
import dev.chandler.manifests.SpecLayers;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the Account's default Presets let an exercise set. They bind it as they bind any team.
 *
 * @param presets the default Preset of each kind that has one
 */
record PresetLimits(Map<String, Preset> presets) {
  static PresetLimits of(KubernetesClient client, Account account) {
    var presets = new HashMap<String, Preset>();
    account
        .getSpec()
        .presets()
        .forEach(
            (kind, offered) ->
                Optional.ofNullable(offered.fallback())
                    .map(
                        it ->
                            client.resources(Preset.class).withName(Preset.nameOf(kind, it)).get())
                    .ifPresent(it -> presets.put(kind, it)));
    return new PresetLimits(presets);
  }

  /** Returns the fields without those that the kind's Preset does not let a team set. */
  Map<String, Object> allowed(Subject subject, Map<String, Object> fields) {
    var preset = presets.get(subject.kind());
    return preset == null
        ? fields
        : Maps.filterEntries(
            fields,
            it -> {
              var layers =
                  new SpecLayers<>(
                      subject.type(),
                      Json.convert(Map.ofEntries(it), JsonNode.class),
                      preset.getMetadata().getName(),
                      preset.getSpec());
              return layers.refusals().isEmpty() && layers.writtenOutsideLimits().isEmpty();
            });
  }

  /**
   * Says why the kind's resource could not be removed without a trace, if its Preset is the cause.
   */
  Optional<String> obstacle(Subject subject) {
    var wanted = subject.exercise().spec("any", Set.of());
    var needed =
        subject.type().logic() instanceof ManagedKind<?> managed
            ? managed.removalFields()
            : Set.<String>of();
    return Sets.difference(wanted.keySet(), allowed(subject, wanted).keySet()).stream()
        .filter(needed::contains)
        .sorted()
        .findFirst()
        .map(
            it ->
                "its removal needs %s, which is not in the allow list of Preset %s"
                    .formatted(
                        it, requireNonNull(presets.get(subject.kind())).getMetadata().getName()));
  }
}
