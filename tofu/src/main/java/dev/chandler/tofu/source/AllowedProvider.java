package dev.chandler.tofu.source;

/**
 * The one provider that modules may use.
 *
 * @param name its local name, which also starts its resource types
 */
public record AllowedProvider(String namespace, String name, String version) {
  @Override
  public String toString() {
    return namespace + "/" + name;
  }
}
