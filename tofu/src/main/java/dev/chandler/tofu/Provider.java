package dev.chandler.tofu;

import java.util.Map;

/**
 * A provider block. Equal blocks share one running process, so keep what varies between objects
 * (region, tags) on the resources.
 *
 * @param source such as {@code registry.terraform.io/hashicorp/aws}
 * @param environment further environment variables for the provider's process
 * @param occasional whether there may be many similar blocks, such as one for each region; only the
 *     most recently used of these keep a running process
 */
public record Provider(
    String source,
    String version,
    Block settings,
    Map<String, String> environment,
    boolean occasional) {
  public Provider(String source, String version, Block settings) {
    this(source, version, settings, Map.of(), false);
  }

  public String name() {
    return source.substring(source.lastIndexOf('/') + 1);
  }
}
