package dev.chandler.addons.helm;

import dev.chandler.core.ObjectSnapshot;

/**
 * One version of a chart, and how to get it.
 *
 * @param credentials the Secret that goes with it, if any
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
