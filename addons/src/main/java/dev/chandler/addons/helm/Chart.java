package dev.chandler.addons.helm;

import dev.chandler.core.ObjectSnapshot;

/**
 * One version of a chart, and how to download it.
 *
 * @param credentials the Secret that {@code spec.chart.credentials} names, if any
 */
public record Chart(
    String repository,
    String name,
    String version,
    ObjectSnapshot credentials,
    boolean plainHttp,
    boolean verify,
    boolean dependencyUpdate) {
  @Override
  public String toString() {
    return name + " " + version;
  }
}
