package dev.chandler.manifests.names;

import com.google.common.collect.MultimapBuilder;
import dev.chandler.api.Api;
import dev.chandler.manifests.Kinds;

/** The file with which kustomize renames Chandler's references along with their objects. */
public final class KustomizeConfig {
  private static final String HEADER =
      """
      # Written by: chandler kustomize-config
      # List this file under configurations in a kustomization. Then namePrefix, nameSuffix and the
      # hashes of generated Secrets and ConfigMaps follow the names in Chandler's objects.
      nameReference:
      """;

  private KustomizeConfig() {}

  public static String of(Kinds kinds) {
    var byTarget = MultimapBuilder.treeKeys().arrayListValues().<String, String>build();
    for (var kind : kinds.all()) {
      NameField.of(kind).stream()
          .filter(NameField::kustomizeFollows)
          .forEach(
              it ->
                  byTarget.put(
                      it.target(),
                      "      - {group: %s, kind: %s, path: %s}\n"
                          .formatted(Api.GROUP, kind.name(), it.pattern().forKustomize())));
    }
    var text = new StringBuilder(HEADER);
    byTarget
        .asMap()
        .forEach(
            (target, fields) -> {
              // The group tells our kinds from others of the same name, such as Flux's Bucket.
              var group = kinds.named(target).isPresent() ? "group: " + Api.GROUP : "version: v1";
              text.append("  - kind: %s\n    %s\n    fieldSpecs:\n".formatted(target, group));
              fields.forEach(text::append);
            });
    return text.toString();
  }
}
