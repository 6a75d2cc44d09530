package dev.chandler.core;

/** Names an object. The namespace is the referrer's, or none if the kind has none. */
public record Reference(String kind, String name) {
  @Override
  public String toString() {
    return kind + " " + name;
  }
}
