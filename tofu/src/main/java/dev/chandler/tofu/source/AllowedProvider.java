package dev.chandler.tofu.source;

/**
 * The only provider that OpenTofu modules may use.
 *
 * @param name the provider's local name, which is also the prefix of its resource types
 */
public record AllowedProvider(String namespace, String name, String version) {
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
