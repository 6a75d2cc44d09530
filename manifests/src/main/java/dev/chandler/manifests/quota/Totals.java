package dev.chandler.manifests.quota;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;

/** The usage of all the objects of one kind in one namespace and Account, by name. */
public record Totals(Map<String, Usage> byName) {
  public static final Totals NONE = new Totals(Map.of());

  public Usage usageOf(String name) {
    return byName.getOrDefault(name, Usage.NONE);
  }

  public Totals with(String name, Usage usage) {
    var all = new HashMap<>(byName);
    all.put(name, usage);
    return new Totals(all);
  }

  public double sum(String total) {
    // The order is fixed, since a sum of fractions depends on it.
    return byName.entrySet().stream()
        .mapToDouble(
            it ->
                it.getValue().follows().isEmpty()
                    ? it.getValue().of(total)
                    : amount(it.getKey(), total))
        .sorted()
        .sum();
  }

  /** So the growth of a source is also charged for the replicas that will follow it. */
  private double amount(String name, String total) {
    var seen = new HashSet<String>();
    double amount = 0;
    for (var each = name;
        each != null && seen.add(each);
        each = usageOf(each).follows().get(total)) {
      amount = Math.max(amount, usageOf(each).of(total));
    }
    return amount;
  }
}
