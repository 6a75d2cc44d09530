package dev.chandler.manifests.quota;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.HashMap;
import java.util.Map;

/**
 * What one object adds to its namespace's totals.
 *
 * @param amounts by the name of the total, such as {@code Database.storageGiB}
 * @param follows for a total, the object whose amount this one's grows to match
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Usage(Map<String, Double> amounts, Map<String, String> follows) {
  public static final Usage NONE = new Usage(Map.of(), Map.of());

  public Usage {
    amounts = requireNonNullElse(amounts, Map.of());
    follows = requireNonNullElse(follows, Map.of());
  }

  public double of(String total) {
    return amounts.getOrDefault(total, 0.0);
  }

  public boolean raisesATotal() {
    return amounts.values().stream().anyMatch(it -> it > 0);
  }

  /** Whether the other usage would raise no total in this one's place. */
  public boolean covers(Usage other) {
    return max(other).equals(this);
  }

  /** The greater of each amount. */
  public Usage max(Usage other) {
    var greater = new HashMap<>(amounts);
    other.amounts.forEach((total, amount) -> greater.merge(total, amount, Math::max));
    var followed = new HashMap<>(follows);
    followed.putAll(other.follows);
    return new Usage(greater, followed);
  }
}
