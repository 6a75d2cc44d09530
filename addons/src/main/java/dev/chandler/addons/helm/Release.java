package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A release as it is wanted.
 *
 * @param owner the Addon's name
 * @param secrets texts among the values that are never to be shown
 * @param attempt changes with anything that could mend a failure
 * @param objection says what is wrong with a rendered manifest, if anything
 */
public record Release(
    String owner,
    ReleaseId place,
    Chart chart,
    ObjectNode values,
    SecretMask secrets,
    HelmFlags flags,
    IgnoreDrift ignoreDrift,
    String attempt,
    Function<List<ObjectNode>, Optional<String>> objection) {
  /** Changes exactly when Helm has something new to install. */
  String inputs() {
    return Json.digest(
            List.of(chart.repository(), chart.name(), chart.version(), values.toString()))
        .substring(0, 24);
  }

  Release alsoHiding(List<String> formerSecrets) {
    return new Release(
        owner,
        place,
        chart,
        values,
        secrets.andFormer(formerSecrets),
        flags,
        ignoreDrift,
        attempt,
        objection);
  }

  @Override
  public String toString() {
    return "release " + place;
  }
}
