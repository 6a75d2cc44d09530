package dev.chandler.addons.kubernetes;

import dev.chandler.core.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** A set of independent edits. An edit that fails does not stop the others. */
public final class Edits {
  private final List<Edit> planned = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();

  /** Plans an edit, or records the failure if it cannot be planned. */
  public void add(Supplier<Optional<Edit>> planning) {
    attempt(() -> planning.get().ifPresent(planned::add));
  }

  public List<Edit> planned() {
    return List.copyOf(planned);
  }

  /** Makes the edits that pass a test, and records any failures. */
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
