package dev.chandler.tofu;

import org.jspecify.annotations.Nullable;

/**
 * A resource block.
 *
 * @param holdsData whether destroying it loses something that configuration cannot bring back
 * @param lookup finds it when state does not know it; null if creating it twice does no harm
 */
public record Resource(
    String type, String name, Block arguments, boolean holdsData, @Nullable Lookup lookup) {
  public Resource(String type, String name, Block arguments) {
    this(type, name, arguments, false, null);
  }

  public Resource holdingData() {
    return new Resource(type, name, arguments, true, lookup);
  }

  public Resource foundBy(Lookup finder) {
    return new Resource(type, name, arguments, holdsData, finder);
  }

  public String address() {
    return type + "." + name;
  }

  public Expression attribute(String attribute) {
    return new Expression(address() + "." + attribute);
  }
}
