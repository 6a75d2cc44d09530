package dev.chandler.manifests.quota;

import dev.chandler.api.AccountSpec;
import dev.chandler.api.NamespaceSelector;
import dev.chandler.api.Quota;
import dev.chandler.core.Problem;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.Numbers;
import dev.chandler.manifests.schema.FieldPath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The highest totals that an Account allows one kind in one namespace.
 *
 * @param max by the name of the total. Where several quotas have one, this is the lowest.
 */
public record Caps(String account, String namespace, String kind, SortedMap<String, Long> max) {
  /** Keeps a sum finite, whatever a spec says. */
  private static final double LARGEST = 1e19;

  public static Caps of(
      String account,
      List<Quota> quotas,
      String namespace,
      String kind,
      Predicate<NamespaceSelector> selected) {
    var max = new TreeMap<String, Long>();
    quotas.stream()
        .filter(it -> selected.test(it.namespaces()))
        .flatMap(it -> it.max().entrySet().stream())
        .filter(it -> new FieldPath(it.getKey()).root().equals(kind))
        .forEach(it -> max.merge(new FieldPath(it.getKey()).text(), it.getValue(), Math::min));
    return new Caps(account, namespace, kind, max);
  }

  /** Whether a spec is that of an Account with a cap on this kind, in any namespace. */
  public static boolean areSetOn(String kind, Object spec) {
    return areSetOn(kind, spec, _ -> true);
  }

  /** The same, for the one namespace that the predicate tests selectors on. */
  public static boolean areSetOn(String kind, Object spec, Predicate<NamespaceSelector> selected) {
    return spec instanceof AccountSpec it && !of("", it.quotas(), "", kind, selected).isEmpty();
  }

  public boolean isEmpty() {
    return max.isEmpty();
  }

  public boolean bounds(Sizing.Amount amount) {
    return max.containsKey(kind + "." + amount.name());
  }

  /** What a spec adds to each total that is capped. */
  public Usage usageOf(ActualSpec<?> spec) {
    var amounts = new HashMap<String, Double>();
    var follows = new HashMap<String, String>();
    for (var total : max.keySet()) {
      var own = ownAmount(total, spec);
      own.map(Sizing.Amount::follows).ifPresent(it -> follows.put(total, it));
      amounts.put(
          total,
          total.equals(kind) ? 1 : own.map(it -> (double) it.value()).orElse(sum(total, spec)));
    }
    return new Usage(amounts, follows);
  }

  /** What an object adds at the least, if its spec is not known. */
  public Usage ofOneObject() {
    return new Usage(max.containsKey(kind) ? Map.of(kind, 1.0) : Map.of(), Map.of());
  }

  /** A negative value counts as nothing, or it would make room for others. */
  private double sum(String total, ActualSpec<?> spec) {
    return spec.values(new FieldPath(fieldOf(total))).stream()
        .flatMap(FieldPath.Value::items)
        .mapToDouble(it -> Math.clamp(Numbers.in(it.node()).orElse(0.0), 0, LARGEST))
        .sum();
  }

  private Optional<Sizing.Amount> ownAmount(String total, ActualSpec<?> spec) {
    return spec.amounts().stream().filter(it -> it.name().equals(fieldOf(total))).findFirst();
  }

  private String fieldOf(String total) {
    return total.equals(kind) ? "" : total.substring(kind.length() + 1);
  }

  /**
   * A problem for each total that a change raises past its cap. A total that is past it already may
   * stay so, or fall.
   */
  public List<Problem> refusals(Totals before, Totals after, ActualSpec<?> changed) {
    return max.entrySet().stream()
        .filter(
            it ->
                after.sum(it.getKey())
                    > Math.max(it.getValue().doubleValue(), before.sum(it.getKey())))
        .map(
            it ->
                new Problem(
                    blamed(it.getKey(), changed),
                    "would raise %s from %s to %s, and Account %s allows at most %d"
                        .formatted(
                            describe(it.getKey()),
                            Numbers.show(before.sum(it.getKey())),
                            Numbers.show(after.sum(it.getKey())),
                            account,
                            it.getValue())))
        .toList();
  }

  /** What to do about any refusal. */
  public String fix() {
    return "Ask for less, remove another %s, or ask the platform team to raise the Account's spec.quotas. A retained %s counts until it is purged."
        .formatted(kind, kind);
  }

  /**
   * A sentence for each total that is past its cap. It leaves the total out, or each deletion would
   * change the status of all the other objects.
   */
  public List<String> remarks(Totals totals) {
    return max.entrySet().stream()
        .filter(it -> totals.sum(it.getKey()) > it.getValue())
        .map(
            it ->
                "Account %s allows at most %d as %s, which is higher. What runs may stay, but not grow"
                    .formatted(account, it.getValue(), describe(it.getKey())))
        .toList();
  }

  private String describe(String total) {
    return (total.equals(kind) ? "the number of " + kind + " objects" : "the total of " + total)
        + (namespace.isEmpty() ? "" : " in namespace " + namespace);
  }

  private String blamed(String total, ActualSpec<?> spec) {
    return total.equals(kind)
        ? "metadata.name"
        : "spec." + ownAmount(total, spec).map(it -> it.fields().getFirst()).orElse(fieldOf(total));
  }
}
