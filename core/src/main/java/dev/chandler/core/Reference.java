package dev.chandler.core;

/**
 * A reference to another object. The target is in the referrer's namespace, unless the name is
 * {@code namespace/name} or the kind is cluster-scoped.
 */
public record Reference(String kind, String name) {
  /** The inverse of {@link #toString}. */
  public static Reference parse(String text) {
    return new Reference(
        text.substring(0, text.indexOf(' ')), text.substring(text.indexOf(' ') + 1));
  }

  public String namespace(String referrers) {
    return name.contains("/") ? name.substring(0, name.indexOf('/')) : referrers;
  }

  public String localName() {
    return name.substring(name.indexOf('/') + 1);
  }

  @Override
  public String toString() {
    return kind + " " + name;
  }
}
