package dev.chandler.addons.kubernetes;

import dev.chandler.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Edits that do not rest on one another, so that one that fails stops none of the others. */
public final class Edits {
  private final List<Edit> planned = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();

  /** Plans one, or keeps the reason why that cannot be done. */
  public void add(Supplier<Optional<Edit>> planning) {
    attempt(() -> planning.get().ifPresent(planned::add));
  }

  public List<Edit> planned() {
    return List.copyOf(planned);
  }

  /** Makes those that pass a test, and keeps the reasons of any that fail. */
  public void make(Predicate<Edit> test) {
    planned.stream().filter(test).forEach(it -> attempt(it.call()));
  }

  /** Throws the first failure so far, if there is one. */
  public void requireNoFailure() {
    if (!failures.isEmpty()) {
      throw failures.getFirst();
    }
  }

  private void attempt(Runnable work) {
    try {
      work.run();
    } catch (Failure failure) {
      failures.add(failure);
    }
  }
}
