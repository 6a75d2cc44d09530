package dev.chandler.cli.input;

import dev.chandler.api.Api;
import dev.chandler.manifests.files.Manifest;
import dev.chandler.manifests.files.ManifestSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The manifests of {@code --base}. Their errors are only warnings, since the change may be the one
 * that repairs them.
 *
 * @param namespace if given, the only namespace that objects may name
 */
public record BaseInput(ManifestSet input, Optional<String> namespace) {
  /** The objects that the cluster could have under their names, whatever their specs say. */
  public List<Manifest> named() {
    return input.manifests().stream()
        .filter(it -> it.name().matches(Api.OBJECT_NAME))
        .filter(it -> it.namespace().stream().allMatch(this::isUsable))
        .toList();
  }

  private boolean isUsable(String name) {
    return name.matches(Api.OBJECT_NAME) && namespace.orElse(name).equals(name);
  }

  /** The objects whose specs can be read. */
  public List<Manifest> sound() {
    return input.errors().isEmpty()
        ? input.manifests()
        : named().stream().filter(it -> FileOptions.READER.check(it.document()).isEmpty()).toList();
  }

  public List<String> warnings() {
    if (input.errors().isEmpty()) {
      return List.of();
    }
    return Stream.concat(
            Stream.of("--base has errors, so an object that is only there may have been missed"),
            input.errors().stream().map(it -> "in --base, " + it))
        .toList();
  }
}
