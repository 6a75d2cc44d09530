package dev.chandler.manifests.quota;

import dev.chandler.core.Problem;
import dev.chandler.manifests.ActualSpec;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What one object asks of its namespace's totals.
 *
 * @param held what its resource already uses, which is never refused
 */
public record Claim(String name, ActualSpec<?> spec, Usage held, Usage wanted) {
  public boolean grows() {
    return !held.covers(wanted);
  }

  /**
   * Counts claims that are made together: first those that do not grow, and then the others in
   * order.
   *
   * @return the problems of each claim that does not fit, by its name
   */
  public static Map<String, List<Problem>> refusals(Caps caps, Totals start, List<Claim> claims) {
    var totals = start;
    for (var claim : claims) {
      totals = totals.with(claim.name, totals.usageOf(claim.name).max(claim.held));
    }
    var refused = new LinkedHashMap<String, List<Problem>>();
    for (var claim : claims.stream().sorted(Comparator.comparing(Claim::grows)).toList()) {
      var next = totals.with(claim.name, claim.wanted);
      var problems = caps.refusals(totals, next, claim.spec);
      if (problems.isEmpty()) {
        totals = next;
      } else {
        refused.put(claim.name, problems);
      }
    }
    return refused;
  }
}
