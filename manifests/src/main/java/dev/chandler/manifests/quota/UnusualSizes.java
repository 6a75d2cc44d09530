package dev.chandler.manifests.quota;

import dev.chandler.core.Problem;
import dev.chandler.core.kind.Sizing;
import dev.chandler.manifests.ActualSpec;
import dev.chandler.manifests.FieldLimits;
import java.util.List;

/** Finds a size that is more likely a slip than a need, where nobody has set a bound on it. */
public record UnusualSizes<S>(FieldLimits<S> limits, Caps caps) {
  /** What to do about any warning. */
  public static final String FIX = "Check that it is meant.";

  /** The warnings for a spec. A size that the resource already has gets none. */
  public List<Problem> warnings(ActualSpec<S> wanted, List<ActualSpec<S>> running) {
    return wanted.amounts().stream()
        .filter(it -> it.value() > it.usualMax())
        .filter(it -> !caps.bounds(it) && it.fields().stream().noneMatch(limits::bounds))
        .filter(it -> running.stream().noneMatch(spec -> has(spec, it)))
        .map(
            it ->
                new Problem(
                    "spec." + it.fields().getFirst(),
                    "makes %s.%s %d, and more than %d is unusual and costly"
                        .formatted(caps.kind(), it.name(), it.value(), it.usualMax())))
        .toList();
  }

  private static boolean has(ActualSpec<?> spec, Sizing.Amount amount) {
    return spec.amounts().stream()
        .anyMatch(it -> it.name().equals(amount.name()) && it.value() >= amount.value());
  }
}
