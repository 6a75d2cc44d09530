package dev.chandler.manifests.names;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.chandler.api.Preset;
import dev.chandler.core.Json;
import dev.chandler.core.Reference;
import dev.chandler.manifests.KindType;
import dev.chandler.manifests.Kinds;
import dev.chandler.manifests.files.Manifest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A place at which a manifest names another object.
 *
 * @param lead what to write in front of another name, such as {@code uploads=bucket/}
 * @param kustomizeFollows whether kustomize renames it, given {@link KustomizeConfig}
 */
public record Mention(String field, Reference target, String lead, boolean kustomizeFollows) {
  /** The names in a valid object of Chandler's. A default counts, as of {@code spec.account}. */
  static List<Mention> in(Manifest manifest, KindType<?, ?> kind, Kinds kinds) {
    JsonNode object =
        JsonNodeFactory.instance
            .objectNode()
            .set("spec", Json.convert(manifest.spec(kind), JsonNode.class));
    var mentions = new ArrayList<Mention>();
    for (var name : NameField.of(kind)) {
      name.pattern()
          .find(object)
          .forEach((field, text) -> of(name, field, text, kind, kinds).ifPresent(mentions::add));
    }
    return mentions;
  }

  private static Optional<Mention> of(
      NameField name, String field, String text, KindType<?, ?> owner, Kinds kinds) {
    var lead = text.substring(0, text.indexOf('/') + 1);
    var target =
        switch (name.target()) {
          case NameField.IN_TEXT ->
              kinds
                  .named(lead.replace("/", ""))
                  .map(it -> new Reference(it.name(), text.substring(lead.length())));
          case NameField.PRESET ->
              Optional.of(new Reference(NameField.PRESET, Preset.nameOf(owner.name(), text)));
          default -> Optional.of(new Reference(name.target(), text));
        };
    return target.map(
        it -> new Mention(field, it, lead, name.kustomizeFollows() && lead.isEmpty()));
  }
}
