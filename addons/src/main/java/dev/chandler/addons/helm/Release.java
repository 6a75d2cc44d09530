package dev.chandler.addons.helm;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.chandler.core.Json;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The desired state of a Helm release.
 *
 * @param owner the Addon's name
 * @param secrets the strings in the values that must never be shown
 * @param attempt a digest that changes with any edit that could fix a failure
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
  /** Returns a digest that changes exactly when Helm has something new to install. */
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
